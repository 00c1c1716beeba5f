.PHONY: python

# The package, in $(BUILD)/python.
python: configure
	@$(COMPILE) python

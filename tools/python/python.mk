.PHONY: python

# The package, in $(BUILD)/python.
python: configure
	@.ci/install python
	@grep -q catena_native $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -DCATENA_PYTHON=ON
	@$(COMPILE) python

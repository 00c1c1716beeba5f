AUSTEN := $(BUILD)/data/austen

.PHONY: austen

austen: $(AUSTEN)/sensesensibility.txt

# The last of the six to be written.
$(AUSTEN)/sensesensibility.txt:
	@.ci/install demo
	@tools/demo/fetch_austen.sh $(AUSTEN)

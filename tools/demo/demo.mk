AUSTEN := $(BUILD)/data/austen

.PHONY: austen demo

demo: all austen
	@tools/demo/demo.sh $(BIN) $(AUSTEN) $(BUILD)/demo

austen: $(AUSTEN)/sensesensibility.txt

# The last of the six to be written.
$(AUSTEN)/sensesensibility.txt:
	@.ci/install demo
	@tools/demo/fetch_austen.sh $(AUSTEN)

AUSTEN := $(BUILD)/data/austen
SAMPLES := $(BUILD)/samples

.PHONY: austen demo samples

demo: all samples
	@tools/demo/demo.sh $(BIN) $(AUSTEN) $(SAMPLES) $(BUILD)/demo

austen: $(AUSTEN)/sensesensibility.txt

# The last of the six to be written.
$(AUSTEN)/sensesensibility.txt:
	@.ci/install demo
	@tools/demo/fetch_austen.sh $(AUSTEN)

samples: $(SAMPLES)/tuesday.log

# The last to be written.
$(SAMPLES)/tuesday.log: tools/demo/samples.py $(AUSTEN)/sensesensibility.txt
	@/usr/bin/python3 $< $(AUSTEN) $(SAMPLES)

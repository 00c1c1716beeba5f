# Reuters-21578 as shipped: an archive or a folder. Without it, the experiments run on Austen alone.
REUTERS ?= $(if $(DATA),$(DATA)/reuters21578/sgml.tar.zst)
# PAPER_OUT=docs brings the published page up to date.
PAPER_OUT ?= $(BUILD)/paper

.PHONY: paper

paper: all austen
	@.ci/install paper
	/usr/bin/python3 -B tools/paper/main.py --tools $(BIN) --results $(BUILD)/paper/results \
	  --page docs/paper.md --out $(PAPER_OUT) --austen $(AUSTEN) $(if $(REUTERS),--reuters $(REUTERS)) \
	  $(EXPERIMENTS)

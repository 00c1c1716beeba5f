# PARTS picks some of the parts that run.py lists.
.PHONY: bench-model
bench: bench-model

bench-model: all
	@.ci/install bench
	@$(COMPILE) plain_train
	PYTHONPATH=tools/paper /usr/bin/python3 -B tests/bench/run.py $(BUILD) \
	  '$(or $(DATA),$(error give the data folder, as in: make bench DATA=folder))' $(PARTS)

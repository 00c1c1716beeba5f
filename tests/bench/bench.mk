# PARTS picks some of the parts that run.py lists.
.PHONY: bench-model
bench: bench-model

bench-model: all
	@.ci/install bench
	@$(COMPILE) count_bytes plain_train
	$(BENCH_PYTHON) tests/bench/run.py $(BUILD) \
	  '$(or $(DATA),$(error give the data folder, as in: make bench DATA=folder))' $(PARTS)

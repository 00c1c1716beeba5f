.PHONY: bench-python
bench: bench-python

bench-python: all python
	@.ci/install test-python
	$(BENCH_PYTHON) tests/bench/python/run.py $(BIN) \
	  '$(or $(DATA),$(error give the data folder, as in: make bench-python DATA=folder))' $(PARTS)

.PHONY: bench-browser

# make bench-browser MODEL=model TEXT=file
bench-browser: all
	@.ci/install demo
	$(BENCH_PYTHON) tests/bench/browser/run.py $(BIN)/catinspect $(MODEL) $(TEXT)

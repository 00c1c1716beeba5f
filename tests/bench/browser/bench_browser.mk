.PHONY: bench-browser

# make bench-browser MODEL=model TEXT=file
bench-browser: all
	@.ci/install demo
	/usr/bin/python3 tests/bench/browser/run.py $(BIN)/catinspect $(MODEL) $(TEXT)

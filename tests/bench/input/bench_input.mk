.PHONY: bench-input
bench: bench-input

bench-input: configure
	@.ci/install test
	@$(COMPILE) read_input
	$(BENCH) tests/bench/input/run.sh $(BUILD)/tests/read_input $(DATA)

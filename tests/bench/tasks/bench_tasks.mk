# PARTS picks some of the parts that run.py lists. INTELEX is a Python with scikit-learn-intelex.
.PHONY: bench-tasks
bench: bench-tasks

bench-tasks: configure
	@.ci/install bench-tasks
	@$(COMPILE) cattask cattrain
	$(BENCH_PYTHON) tests/bench/tasks/run.py --bin $(BIN) --data '$(DATA)' \
	  --intelex '$(INTELEX)' $(PARTS)

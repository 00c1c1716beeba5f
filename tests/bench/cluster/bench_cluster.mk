.PHONY: bench-cluster
bench: bench-cluster

bench-cluster: configure-mpi
	@.ci/install bench-cluster
	@$(COMPILE) cattrain cattrain-mpi cateval catstore
	$(BENCH_PYTHON) tests/bench/cluster/bench.py $(BIN) "$(DATA)" $(PARTS)

.PHONY: bench-cluster
bench: bench-cluster

bench-cluster: configure-mpi
	@.ci/install bench-cluster
	@$(COMPILE) cattrain cattrain-mpi cateval catstore
	/usr/bin/python3 tests/bench_cluster/bench.py $(BIN) "$(DATA)" $(PARTS)

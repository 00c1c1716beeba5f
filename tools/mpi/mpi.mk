# `make mpi` builds cattrain-mpi. From then on, so does `make`.
.PHONY: mpi configure-mpi
test: configure-mpi

configure-mpi: configure
	@.ci/install mpi
	@grep -q cattrain-mpi $(BUILD)/build.ninja || cmake -S . -B $(BUILD)

mpi: configure-mpi
	@$(COMPILE) cattrain-mpi

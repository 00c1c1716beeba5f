# `make` builds the tools into build/bin. Every target installs the Debian packages it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
PRESET ?= release
CMAKE_FLAGS ?=
BIN := $(BUILD)/bin
COMPILE := cmake --build $(BUILD) -j $(JOBS) --target
# Clang's tools must use the C++ library of the compiler that builds Catena.
export GCC_INSTALL_DIR = $(dir $(shell $(CXX) -print-libgcc-file-name))
# Goes before a benchmark's command. With BASELINE, an earlier build's folder, figures get ratios.
BENCH := $(if $(BASELINE),/usr/bin/python3 -B tests/bench/compare.py $(BUILD) '$(BASELINE)')
# The benchmarks share tests/bench/harness.py, and the paper's plots.
BENCH_PYTHON := PYTHONPATH=tests/bench:tools/paper:$(BUILD)/python $(BENCH) /usr/bin/python3 -B

.PHONY: all configure test lint format bench clean

all: configure
	@$(COMPILE) tools

configure:
	@.ci/install build
	@.ci/require cmake 4.4
	@test -f $(BUILD)/build.ninja || cmake --preset $(PRESET) -B $(BUILD) $(CMAKE_FLAGS)

test: configure
	@.ci/install test
	@$(COMPILE) catena_tests
	$(BUILD)/tests/catena_tests $(TESTS)

lint: node_modules/.package-lock.json
	@.ci/install build lint mpi python
	@.ci/require cmake 4.4
	@mkdir -p $(BUILD)
	@cmake --preset lint -B $(BUILD)/lint -DCATENA_PYTHON=ON >$(BUILD)/lint.log 2>&1 || \
	  { cat $(BUILD)/lint.log; exit 1; }
	@cmake --build $(BUILD)/lint --target catena_schema
	.ci/lint $(BUILD)/lint $(JOBS) $(FILES)

node_modules/.package-lock.json: package-lock.json
	@.ci/require node 26
	npm ci --no-audit --no-fund

format:
	@.ci/install lint
	git ls-files -co --exclude-standard '*.cpp' '*.h' | xargs clang-format-22 -i

clean:
	rm -rf $(BUILD)

# The demo, the benchmarks and the long runs keep their rules beside their code.
-include $(wildcard tests/*/*.mk tests/*/*/*.mk tools/*/*.mk)

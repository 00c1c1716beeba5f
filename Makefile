# `make` builds the tools into build/bin. Every target installs the Debian packages it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
BIN := $(BUILD)/bin
COMPILE := cmake --build $(BUILD) -j $(JOBS) --target
# The benchmarks share tests/bench/harness.py, and the paper's plots.
BENCH_PYTHON := PYTHONPATH=tests/bench:tools/paper:$(BUILD)/python /usr/bin/python3 -B

.PHONY: all configure test lint format bench clean

all: configure
	@$(COMPILE) tools

configure:
	@.ci/install build
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)

test: configure
	@.ci/install test
	@$(COMPILE) catena_tests
	$(BUILD)/tests/catena_tests $(TESTS)

lint: configure
	@.ci/install lint
	@$(COMPILE) catena_schema
	.ci/lint $(BUILD) $(JOBS) $(FILES)

format:
	@.ci/install lint
	git ls-files -co --exclude-standard '*.cpp' '*.h' | xargs clang-format -i

clean:
	rm -rf $(BUILD)

# The demo, the benchmarks and the long runs keep their rules beside their code.
-include $(wildcard tests/*/*.mk tools/*/*.mk)

FUZZ_SECONDS ?= 60
INPUT_FUZZ := $(BUILD)/fuzz-input

.PHONY: fuzz-input

fuzz-input: configure
	@.ci/install fuzz
	@test -f $(INPUT_FUZZ)/build.ninja || CC=clang CXX=clang++ cmake -S . -B $(INPUT_FUZZ) -G Ninja \
	  -DCATENA_SANITIZE=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -fsanitize=fuzzer-no-link'
	@cmake --build $(INPUT_FUZZ) -j $(JOBS) --target input_fuzzer
	@mkdir -p $(INPUT_FUZZ)/corpus
	$(INPUT_FUZZ)/tests/input_fuzzer $(INPUT_FUZZ)/corpus -dict=tests/fuzz_input/tokens.dict \
	  -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(INPUT_FUZZ)/

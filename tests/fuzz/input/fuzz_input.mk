FUZZ_SECONDS ?= 60
FUZZ := $(BUILD)/fuzz

.PHONY: fuzz-build fuzz-input

fuzz-build: configure
	@.ci/install fuzz
	@test -f $(FUZZ)/build.ninja || cmake --preset fuzz -B $(FUZZ)

fuzz-input: fuzz-build
	@cmake --build $(FUZZ) -j $(JOBS) --target input_fuzzer
	@mkdir -p $(FUZZ)/corpus
	$(FUZZ)/tests/input_fuzzer $(FUZZ)/corpus -dict=tests/fuzz/input/tokens.dict \
	  -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(FUZZ)/

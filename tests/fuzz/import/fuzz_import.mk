.PHONY: fuzz-import

# Starts from the exports of two small models.
fuzz-import: all fuzz-build
	@cmake --build $(FUZZ) -j $(JOBS) --target import_fuzzer
	@mkdir -p $(FUZZ)/exports
	@for options in "--preset default" "--preset paper --compose improve:-3"; do \
	  rm -rf $(FUZZ)/seed && \
	  echo "the cat sat on the mat" | $(BIN)/cattrain $(FUZZ)/seed $$options >/dev/null && \
	  $(BIN)/catexport $(FUZZ)/seed | zstd -dc > "$(FUZZ)/exports/$${options##* }" || exit; \
	done
	$(FUZZ)/tests/import_fuzzer $(FUZZ)/exports -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
	  -artifact_prefix=$(FUZZ)/

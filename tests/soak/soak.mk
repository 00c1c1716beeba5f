# The long forms of the durability tests, then the figures of docs/internals/durability.md.
SOAK := $(BUILD)/soak
SANITIZED := $(BUILD)/sanitized
SOAK_TEXT ?= $(SOAK)/linux.txt

.PHONY: soak soak-faults soak-damage soak-figures

soak: soak-faults soak-damage soak-figures fuzz-import

soak-faults:
	CATENA_SOAK=1 $(MAKE) test TESTS='"[soak]~[damage]"'

soak-damage:
	$(MAKE) all BUILD=$(SANITIZED) PRESET=sanitize
	CATENA_SOAK=1 CATENA_TOOLS=$(abspath $(SANITIZED))/bin $(MAKE) test TESTS='"[damage]"'

soak-figures: all $(SOAK_TEXT)
	$(BENCH_PYTHON) tests/soak/figures.py $(BIN) $(SOAK_TEXT) $(SOAK)

$(SOAK)/linux.txt:
	@.ci/install soak
	@mkdir -p $(SOAK)
	tar -xOf /usr/src/linux-source-6.1.tar.xz > $@.part && mv $@.part $@

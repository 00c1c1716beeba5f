PREFIX ?= /usr/local

.PHONY: installable install package

installable: configure
	@$(COMPILE) installable

# DESTDIR is put before PREFIX, as usual.
install: installable
	cmake --install $(BUILD) --prefix '$(PREFIX)' --strip

package: installable
	@.ci/install package
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

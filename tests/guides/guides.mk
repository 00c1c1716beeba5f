.PHONY: guides

test: samples

# Puts today's output in place of whatever the README and the guides no longer show truly.
guides:
	CATENA_REWRITE_GUIDES=1 $(MAKE) test TESTS='"[guides]"'

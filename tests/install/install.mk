.PHONY: test-python test-from-scratch

# TESTS picks among the Catch2 tests, and so leaves these out.
test: $(if $(TESTS),,test-python)

test-python: configure-mpi installable python
	@.ci/install test-python
	BUILD=$(BUILD) /usr/bin/python3 -B -m pytest -q -p no:cacheprovider \
	  tests/install tests/python tests/bench/compare_test.py $(PYTEST)

test-from-scratch:
	@.ci/install build python from-scratch
	tests/install/from_scratch.sh

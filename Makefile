PYTHON ?= python3
BIN := .venv/bin
SOURCES := $(shell find trajseg_widgets -name '*.py')

.PHONY: lab test test-uncompiled check views benchmark

lab: .venv/lab.installed .venv/kernels.checked
	$(BIN)/jupyter lab --allow-root --notebook-dir=. notebooks/start_here.ipynb

test: .venv/test.installed .venv/kernels.checked
	$(BIN)/pytest

# The algorithms' tests as plain Python, and then compiled with every index checked.
ALGORITHM_TESTS := tests/criteria tests/dbbmm tests/similarity
test-uncompiled: .venv/test.installed
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest $(ALGORITHM_TESTS)
	rm -rf .venv/checked-kernels
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/checked-kernels $(BIN)/pytest $(ALGORITHM_TESTS)

check: .venv/check.installed node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

views: node_modules
	npm run --silent build

benchmark: .venv/benchmark.installed .venv/kernels.checked
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$*]"
	touch $@

# numba's cache misses an edit to a kernel that another file's kernel calls.
.venv/kernels.checked: $(SOURCES) | $(BIN)/python
	find trajseg_widgets -name '*.nb[ci]' -delete
	touch $@

node_modules: package-lock.json
	npm ci
	touch $@

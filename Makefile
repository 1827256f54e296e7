PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test test-all test-uncompiled check views book handouts benchmark

# The kernels compile while the browser opens.
lab: .venv/lab.installed
	$(BIN)/python binder/compile_kernels.py >/dev/null 2>&1 &
	$(BIN)/jupyter lab --allow-root --notebook-dir=. notebooks/start_here.ipynb

# The quick tests, which need no browser.
test: .venv/test.installed
	$(BIN)/pytest -m "not slow" --numprocesses 2

test-all: test
	$(BIN)/pytest -m slow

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

book: .venv/book.installed node_modules
	$(BIN)/python -m book

handouts: .venv/lab.installed
	$(BIN)/python -c "from trajseg_widgets.exercises import copy_without_answers as copy; copy('notebooks', 'build/handouts')"

benchmark: .venv/benchmark.installed
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$*]"
	touch $@

node_modules: package-lock.json
	npm ci
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench windows

run: .venv/installed
	$(BIN)/oddsmith odds "r = d20; if r = 20 then 4d6+3 else if r+5 >= AC then 2d6+3 else 0" --sweep AC=12..16
	$(BIN)/oddsmith streaks dice:50% deck:hits=10,misses=10,top=1 --run 10 --draws 1000
	$(BIN)/oddsmith fair --counts 6,5,5,7,4,3

test: .venv/developing
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/developing
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench AREAS="dice games"` runs only those.
bench: .venv/installed
	$(BIN)/python -m benchmarks $(AREAS)

# Optional, on Linux: the command line's tests under Windows Python. It needs wine and micromamba.
windows: .venv/installed
	tests/windows.sh -m pytest -q tests/cli tests/promises

.venv/installed: pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Oddsmith needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/developing: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test lint benchmarks requirements

run: .venv/installed
	$(BIN)/robustsvm app $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: .venv/installed-dev
	$(BIN)/python -m benchmarks

# Pins the newest versions that pyproject.toml allows. Run the tests before committing them.
requirements: .venv/installed
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --requirement requirements.txt --editable .
	$(BIN)/robustsvm compile
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --constraint requirements.txt --editable ".[dev]"
	touch $@

# Each target makes .venv if it is missing or older than pyproject.toml.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test soak bench fuzz pictures packaging

demo: .venv/.has-demo
	$(BIN)/haymaker demo

run: .venv/.has-core
	$(BIN)/haymaker run

test: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

# The crash test in full: 200 kills.
soak: .venv/.has-dev
	HAYMAKER_KILLS=200 $(BIN)/pytest -q -s tests/process/test_crashes.py

bench: .venv/.has-dev
	$(BIN)/python -m tests.tools.bench

# The property tests, with far more cases and a new seed.
fuzz: .venv/.has-dev
	HAYMAKER_FUZZ=1 $(BIN)/pytest -q -n auto -m property

# The README's pictures. Needs Chromium or Chrome on PATH, or in $$CHROMIUM.
pictures: .venv/.has-pictures
	$(BIN)/python -m tests.tools.pictures

# Installs from a wheel, from a git URL, and with the oldest dependencies that pyproject.toml allows.
packaging: .venv/.has-dev
	$(BIN)/python -m tests.tools.packaging

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Haymaker needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(if $(filter-out core,$*),[$*])'
	@touch $@

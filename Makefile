PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheel docs bench

demo: .venv/dev
	$(BIN)/plumbfit fit src/plumbfit/examples/houses.csv --target price

test: lint
	$(BIN)/pytest -q

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Builds a wheel, and runs the README's example from it in a new environment outside the checkout.
wheel: .venv/dev
	scripts/try_wheel.sh $(BIN)/python

# Rewrites the page of findings, and any output shown in the docs that is out of date.
docs: .venv/dev
	PLUMBFIT_UPDATE_DOCS=1 $(BIN)/pytest -q tests/docs

bench: .venv/bench
	$(BIN)/python -m benchmarks $(JOBS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# One stamp file for each extra, so pip runs only when the dependencies change.
.venv/dev .venv/bench: .venv/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@

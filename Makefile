PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint docs plugins sanitize benchmark native

demo: native
	$(BIN)/ergmkit demo

test: $(VENV)/extra-test native
	$(BIN)/pytest -n auto

lint: $(VENV)/extra-dev native
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

plugins: $(VENV)/extra-test native
	$(BIN)/python tools/check_plugins.py

docs: $(VENV)/extra-docs
	$(BIN)/mkdocs build --strict

sanitize: $(VENV)/extra-test native
	bash tools/sanitize.sh $(BIN)/python

benchmark: $(VENV)/extra-test native
	$(BIN)/python -m pip install --quiet ergmx
	$(BIN)/python tests/benchmarks/compare.py
	$(BIN)/python tests/benchmarks/scale.py

# An editable install compiles once; this picks up later changes to the C code.
native: $(VENV)/extra-all
	$(BIN)/python tools/build_native.py

.PRECIOUS: $(VENV)/extra-%
$(VENV)/extra-%: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'setuptools>=77' --editable ".[$*]"
	touch $@

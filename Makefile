PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
NATIVE := $(wildcard $(foreach kind,pyx pxd pxi h,pyramid_core/*.$(kind) pyramid_core/*/*.$(kind) pyramid_core/*/*/*.$(kind)))

.PHONY: run test lint clean

run: .venv/.app
	$(BIN)/pyramid-cards serve

test: .venv/.dev
	$(BIN)/python -m pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

clean:
	rm -rf .venv build dist *.egg-info
	find pyramid_core \( -name '*.so' -o -name '*.pyd' \) -delete

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pyramid-cards needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml setup.py $(NATIVE) | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml setup.py $(NATIVE) | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.app

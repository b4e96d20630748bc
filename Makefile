PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
NATIVE := $(wildcard $(foreach kind,pyx pxd pxi h,pyramid_core/*.$(kind) pyramid_core/*/*.$(kind) pyramid_core/*/*/*.$(kind)))

.PHONY: run test lint sanitize clean

run: .venv/.app
	$(BIN)/pyramid-cards serve

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The tests of the compiled code, on a copy built with bounds checks and AddressSanitizer. For Linux and GCC.
sanitize: .venv/.dev
	rm -rf build/sanitize && mkdir -p build/sanitize
	git ls-files | xargs cp --parents --target-directory build/sanitize
	cd build/sanitize && PYRAMID_CHECKED=1 CFLAGS=-fsanitize=address LDFLAGS=-fsanitize=address \
		../../$(BIN)/python setup.py --quiet build_ext --inplace
	cd build/sanitize && ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) libstdc++.so.6" \
		../../$(BIN)/python -m pytest -k 'not chromium' tests/patience tests/poker tests/companion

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

# mypy needs PyTorch to check the training code.
.venv/.train: pyproject.toml setup.py $(NATIVE) | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[dev,train]'
	touch $@ .venv/.dev .venv/.app

PYTHON ?= python3
NEWEST_PYTHON ?= python3.14
VENV ?= .venv
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile
# An older release with a wheel is better than the newest one compiled here, which for OpenCV takes an hour.
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary $(PIP_OPTIONS)
NATIVE := $(wildcard $(foreach kind,pyx pxd pxi h,pyramid_core/*.$(kind) pyramid_core/*/*.$(kind) pyramid_core/*/*/*.$(kind)))

define new_environment
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "pyramid-cards needs Python 3.11 to 3.14: try make PYTHON=python3.14")'
	$(PYTHON) -m venv --clear $(1)
endef
# An environment into which nothing could be installed is not used again.
ENVIRONMENT = $(if $(wildcard $(VENV)/.app),,$(call new_environment,$(VENV)))

.PHONY: run app test test-slow test-app test-browsers test-lowest test-newest test-windows test-aarch64 test-clang lint sanitize clean

run: $(VENV)/.app
	$(BIN)/pyramid-cards serve

# The app that needs no Python, in dist/. Its OpenCV is the smallest that we allow, and runs on older Macs.
app:
	rm -rf build/lib.*
	$(call new_environment,build/app/env)
	build/app/env/$(SCRIPTS)/python -m pip install --quiet --prefer-binary '.[app]'
	build/app/env/$(SCRIPTS)/python app/build.py

test: $(VENV)/.dev
	$(PYTEST) -m 'not slow'

test-slow: $(VENV)/.dev
	$(PYTEST) -m slow

# Uses what `make app` built, away from the checkout and with no Python on the path.
test-app: $(VENV)/.dev
	$(BIN)/python -m pytest tests/app

# Each user's main path in Firefox and WebKitGTK. It leaves screenshots in build/screenshots.
test-browsers: $(VENV)/.dev
	$(BIN)/python -m pytest tests/browsers

# The tests with each dependency at the lowest version that pyproject.toml allows. It needs Python 3.11.
test-lowest:
	mkdir -p build
	sed -nE '/^dependencies/,/^]/s/^ *"([^>]*)>=([0-9.]*).*/\1==\2/p' pyproject.toml > build/lowest.txt
	$(MAKE) test VENV=build/lowest PIP_OPTIONS='--requirement build/lowest.txt'

test-newest:
	$(MAKE) test VENV=build/newest PYTHON=$(NEWEST_PYTHON)

# Slow. The script's first lines say what each needs.
test-windows test-aarch64 test-clang: $(VENV)/.dev
	.ci/other-system $(@:test-%=%)

lint: $(VENV)/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The tests of the compiled code, on a copy built with bounds checks and AddressSanitizer. For Linux and GCC.
sanitize: $(VENV)/.dev
	rm -rf build/sanitize && mkdir -p build/sanitize
	git ls-files | xargs cp --parents --target-directory build/sanitize
	cd build/sanitize && PYRAMID_CHECKED=1 CFLAGS=-fsanitize=address LDFLAGS=-fsanitize=address \
		../../$(BIN)/python setup.py --quiet build_ext --inplace
	cd build/sanitize && ASAN_OPTIONS=detect_leaks=0 LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) libstdc++.so.6" \
		../../$(BIN)/python -m pytest -k 'not chromium' -m 'not slow' tests/patience tests/poker tests/companion

clean:
	rm -rf $(VENV) build dist *.egg-info
	find pyramid_core \( -name '*.so' -o -name '*.pyd' \) -delete

$(VENV)/.app: pyproject.toml setup.py $(NATIVE)
	$(ENVIRONMENT)
	$(INSTALL) --editable .
	touch $@

$(VENV)/.dev: pyproject.toml setup.py $(NATIVE)
	$(ENVIRONMENT)
	$(INSTALL) --editable '.[dev]'
	touch $@ $(VENV)/.app

# mypy needs PyTorch to check the training code.
$(VENV)/.train: pyproject.toml setup.py $(NATIVE)
	$(ENVIRONMENT)
	$(INSTALL) --editable '.[dev,train]'
	touch $@ $(VENV)/.dev $(VENV)/.app

# A target makes .venv first, if need be. Choose its Python with `make PYTHON=python3.13`.
VENV := .venv
BIN := $(VENV)/bin

# Your own uv, or else one that pip puts in build/uv. uv reads none of pip's settings, so that one
# is told pip's index, if pip has been given one, and trusts the system's certificates as pip does.
ifeq ($(shell command -v uv),)
UV_IF_MISSING := build/uv/bin/uv
PIPS_INDEX := build/uv/bin/python -m pip config list | sed -n "s/.*\.index-url='\(.*\)'/\1/p" | head -1
UV_SETTINGS := UV_DEFAULT_INDEX="$${UV_DEFAULT_INDEX:-$$($(PIPS_INDEX))}" UV_SYSTEM_CERTS=1
UV := $(UV_SETTINGS) $(UV_IF_MISSING)
else
UV := uv
endif
INSTALL := $(UV) pip install --python $(VENV) --only-binary=:all:
DOWNLOAD := $(BIN)/python -m pip --disable-pip-version-check download --quiet
WHEELS := build/wheels
# A process on each core, with one thread. A notebook's cells must stay together, so files do.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --dist=loadfile

# The pinned versions have no wheels for some platforms, and for Pythons newer than they are.
pinned = $(1) -c constraints.txt || { \
	echo "The versions in constraints.txt could not be had. Trying the newest that fit."; \
	$(1); }

.PHONY: help lab lessons test test-more test-release test-windows bench refresh
.NOTPARALLEL:

help:
	@echo "make lab           open your own copy of the lessons in JupyterLab"
	@echo "make lessons       execute the lessons, and write them as a site in site/"
	@echo "make test          ruff, mypy, the unit tests, and nbval on every lesson"
	@echo "make test-more     slow checks: every labelled answer, blank copies, grading, a browser"
	@echo "make test-release  before a release: installs, Colab's versions, Otter and nbgrader"
	@echo "make test-windows  the unit tests, the lessons and the commands on a Windows Python, in Wine"
	@echo "make bench         time the package beside its peers"
	@echo "make refresh       upgrade, rewrite constraints.txt, and execute the lessons again"
	@echo 'ARGS goes to the command behind the target: make lab ARGS="--solutions"'

lab: $(VENV)/.installed
	$(BIN)/clusterlesson lab $(ARGS)

lessons: $(VENV)/.installed
	$(BIN)/clusterlesson run $(ARGS)

test: $(VENV)/.has-test $(VENV)/.has-embed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(PYTEST) $(ARGS)

test-more: $(addprefix $(VENV)/.has-,test embed browser)
	$(PYTEST) -m "slow and not release" --durations=10 $(ARGS)

test-release: $(addprefix $(VENV)/.has-,test embed otter nbgrader) $(WHEELS)/.complete
	PATH="$(CURDIR)/$(BIN):$$PATH" $(PYTEST) -m release --durations=10 $(ARGS)

test-windows: build/windows/uv/bin/uv.exe
	@$(UV_SETTINGS) scripts/test-windows.sh $(ARGS)

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

refresh: | $(BIN)/python $(UV_IF_MISSING)
	@$(INSTALL) --upgrade -e ".[test,browser,embed]"
	$(BIN)/clusterlesson fetch --model
	$(BIN)/python scripts/pin.py
	$(BIN)/python scripts/execute.py

build/uv/bin/uv:
	@$(or $(PYTHON),python3) -m venv --clear build/uv
	@build/uv/bin/python -m pip --disable-pip-version-check install --quiet --only-binary=:all: uv

build/windows/uv/bin/uv.exe: | $(UV_IF_MISSING)
	@$(UV) pip install --quiet --python-platform windows --target build/windows/uv uv

# With pip in it, for `%pip install` in a notebook and for the install tests.
$(BIN)/python: | $(UV_IF_MISSING)
	@$(UV) venv --quiet --seed --allow-existing $(if $(PYTHON),--python "$(PYTHON)") $(VENV)

# The project alone, which is all that a student needs.
$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python $(UV_IF_MISSING)
	@echo "Installing the project in $(VENV)."
	@$(call pinned,$(INSTALL) --quiet -e .)
	@touch $@

# The project with one of its extras.
$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python $(UV_IF_MISSING)
	@echo "Installing the project, with its $* extra, in $(VENV)."
	@$(call pinned,$(INSTALL) --quiet -e ".[$*]")
	@touch $@

# What the install tests need, so that they themselves never reach the network.
$(WHEELS)/.complete: pyproject.toml constraints.txt tests/colab-pins.txt | $(BIN)/python
	@echo "Collecting wheels for the install tests in $(WHEELS)."
	@$(call pinned,$(DOWNLOAD) --only-binary=:all: --dest $(WHEELS) . hatchling)
	@$(DOWNLOAD) --prefer-binary --dest $(WHEELS) -r tests/colab-pins.txt .
	@touch $@

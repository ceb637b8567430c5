PYTHON ?= python3
CORPUS ?= ../shared/corpus
REFIT ?= refit
BIN := .venv/bin
PACKAGES := app eval handcrafted imaging painter recognizer weights
# Strict mode, because the default one hides the mapped subpackages from mypy and import-linter.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check \
	--config-settings editable_mode=strict --editable

.PHONY: demo test test-lowest lint weights always
.NOTPARALLEL:

demo: .venv/installed
	$(BIN)/artjudge demo -o demo

# One thread each, or the two workers' thread pools fight over the cores.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# The suite with every dependency at its lower bound. uv, because pip cannot resolve downward.
test-lowest:
	$(PYTHON) -m venv .venv-lowest
	.venv-lowest/bin/pip install --quiet --disable-pip-version-check uv
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --only-binary :all: \
		--resolution lowest-direct --upgrade --extra dev --requirements pyproject.toml
	.venv-lowest/bin/uv pip install --quiet --python .venv-lowest --no-deps --reinstall \
		--config-setting editable_mode=strict --editable .
	OMP_NUM_THREADS=1 .venv-lowest/bin/pytest --numprocesses 2 --dist loadfile $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p artjudge
	$(BIN)/lint-imports

# Never into weights/: released models are frozen, and a refit differs by rounding.
weights: .venv/installed
	$(BIN)/python -m artjudge.eval.training.shipped $(CORPUS) $(REFIT)/judges
	$(BIN)/python -m artjudge.eval.training.realism $(CORPUS)/.. $(REFIT)/realism-examples \
		$(REFIT)/realism.safetensors
	$(BIN)/python -m artjudge.painter.training $(CORPUS)/.. $(REFIT)/painter
	$(BIN)/artjudge train $(CORPUS) -o $(REFIT)/painter/ddpg --planner ddpg --overwrite

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Needs Python 3.11 or newer: make PYTHON=python3.11 $(MAKECMDGOALS)" >&2; exit 1; }
	$(PYTHON) -m venv .venv

# Strict mode links file by file, so a file that comes or goes calls for a new install.
.venv/files: always | $(BIN)/pip
	@find $(PACKAGES) -type f ! -name '.*' ! -name '*.pyc' | LC_ALL=C sort > $@.new
	@if test -d build && cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.venv/installed: pyproject.toml .venv/files
	@echo "Installing into .venv. The first time, this downloads PyTorch and takes some minutes."
	$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml .venv/files
	@echo "Installing into .venv. The first time, this downloads PyTorch and takes some minutes."
	$(INSTALL) '.[dev]'
	@touch .venv/installed $@

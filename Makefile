# Each target sets up .venv with what it needs, and again when pyproject.toml changes.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: findings verify test lint bench fuzz lab notebooks

verify: $(VENV)/.has-library
	$(BIN)/python -m symbounds verify --steps --no-cache

findings: $(VENV)/.has-library
	$(BIN)/python -m symbounds.display.findings > $(VENV)/findings.md
	mv $(VENV)/findings.md docs/findings.md

# The tests start hundreds of processes, and each would compile the source if Python may not cache it.
test: $(VENV)/.has-test
	$(BIN)/python -m compileall -q symbounds
	$(BIN)/python -m pytest -n auto --maxprocesses 4 $(PYTEST_ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

# -P: or tests/benchmarks/numbers.py would shadow the standard library's numbers module.
bench: $(VENV)/.has-bench
	$(BIN)/python -P tests/benchmarks/peers.py
	$(BIN)/python -P tests/benchmarks/numbers.py
	$(BIN)/python -P tests/benchmarks/deriving.py
	$(BIN)/python -P tests/benchmarks/drafts.py
	$(BIN)/python -P tests/benchmarks/stored.py

FUZZ_SECONDS ?= 60
SEED ?= 0
fuzz: $(VENV)/.has-library
	$(BIN)/python -m tests.fuzz --seconds $(FUZZ_SECONDS) --seed $(SEED)

# It serves the whole folder, or the notebooks' links to docs/ would be dead.
LAB := --notebook-dir=. --LabApp.default_url=/lab/tree/notebooks
lab: $(VENV)/.has-notebook
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m jupyterlab $(LAB) $(LAB_ARGS)

# Runs the notebooks, and stores their outputs in the form in which they are committed.
notebooks: $(VENV)/.has-test
	SYMBOUNDS_REFRESH_NOTEBOOKS=1 $(BIN)/python -m pytest tests/notebooks/test_suite.py $(PYTEST_ARGS)

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "symbounds needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.has-library: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

# The stem names an extra of pyproject.toml.
$(VENV)/.has-%: pyproject.toml $(VENV)/.created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ $(VENV)/.has-library

.NOTPARALLEL:

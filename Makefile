# Needs only make and Python 3.11 or later. `make run PYTHON=python3.13` chooses another Python.
PYTHON ?= python3
BIN := .venv/bin
# A file's tests stay in one process, so each process starts the servers that it needs only once.
PYTEST := $(BIN)/pytest --dist loadfile --no-loadscope-reorder
# Tests often wait, so there are more processes than a small machine has cores.
PROCESSES_embedded := 4
PROCESSES_postgresql := 2
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock"
LOWEST := .venv/lowest
SDK_TOOLS := .venv/sdk-tools
SMOKE := tests/accounts/push tests/accounts/clients/test_client_apps.py \
	tests/accounts/identities/test_identities.py tests/accounts/names/test_names.py \
	tests/economy/purchases tests/operations/overview/test_resume.py \
	tests/operations/overview/test_home.py tests/operations/test_running.py tests/test_openapi.py

# Or each of the many processes that tests start would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run mobile test test-embedded test-postgresql test-long test-lowest sdk-tools lint \
	bench faults lock

run: .venv/serve.installed
	@exec $(BIN)/meldhouse serve $(ARGS)

# Adds Apple's and Google's libraries, for purchases and push.
mobile: .venv/mobile.installed

# The stacks run side by side, so that one has the cores while the other waits for a clock.
test: .venv/dev.installed
	@$(MAKE) --no-print-directory --jobs 2 --keep-going test-embedded test-postgresql

test-embedded test-postgresql: test-%: .venv/dev.installed
	$(PYTEST) --numprocesses $(PROCESSES_$*) --stack $* $(ARGS)

test-long: export MELDHOUSE_TEST_LONG = 1
test-long: sdk-tools test test-lowest

# For tests/sdks. Kotlin's notebook kernel is here for the kotlinx.serialization that it carries.
sdk-tools: .venv/dev.installed
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --target $(SDK_TOOLS)/pypi \
		openapi-generator-cli==7.26.0 kotlin-jupyter-kernel==0.19.0.944
	test -d $(SDK_TOOLS)/conda || ! command -v micromamba || micromamba create --quiet --yes \
		--prefix $(CURDIR)/$(SDK_TOOLS)/conda --channel conda-forge kotlin=2.3 dart-sdk=3 dotnet-sdk=10

# A smoke test on the oldest version of each dependency that pyproject.toml allows.
test-lowest: .venv/dev.installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile pyproject.toml --quiet --python $(LOWEST) --extra mobile \
		--resolution lowest-direct --output-file $(LOWEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/pins.txt \
		--editable ".[dev,mobile]"
	MELDHOUSE_TEST_LONG= $(LOWEST)/bin/pytest $(SMOKE)
	MELDHOUSE_TEST_LONG= $(LOWEST)/bin/pytest --stack postgresql tests/end_to_end/test_ranked_games.py

lint: export MELDHOUSE_DATA_DIR = .venv/lint-data
lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/meldhouse makemigrations --check --dry-run

bench: .venv/dev.installed
	$(BIN)/python -m benchmarks $(ARGS)

faults: .venv/dev.installed
	$(BIN)/python -m harness.faults $(ARGS)

# Keeps the pins that still fit pyproject.toml. `make lock ARGS=--upgrade` moves them all.
lock: | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(COMPILE) --extra dev --extra mobile --output-file requirements/dev.txt $(ARGS)
	$(COMPILE) --constraints requirements/dev.txt --output-file requirements/serve.txt
	$(COMPILE) --constraints requirements/dev.txt --extra mobile --output-file requirements/mobile.txt

.venv/%.installed: requirements/%.txt pyproject.toml | $(BIN)/pip
	@echo "Installing $< into .venv"
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --requirement $< --editable .
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Meldhouse needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

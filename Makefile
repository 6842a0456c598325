# On Windows, run make from a POSIX shell such as Git Bash.
WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(WINDOWS),python,python3)
VENV ?= .venv
BIN := $(VENV)/$(if $(WINDOWS),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet
# The versions that were tested. `make CONSTRAINTS= VENV=.venv-newest test` takes the newest instead.
CONSTRAINTS ?= constraints.txt
HELD := $(CONSTRAINTS:%=--constraint %)
LOWEST ?= .venv-lowest
FOLDERS := core verifier memory workflows method readers project eval
PROVIDER := tests/support/oidc

.PHONY: demo test lint types format install constraints lowest

demo: install
	$(BIN)/python examples/demo.py

test: install $(PROVIDER)/node_modules
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(TESTS)

lint: install types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy and import-linter cannot follow the folder mapping, so they get a copy laid out as installed.
# `make types PLATFORM=win32` or `darwin` finds calls that another system lacks.
types:
	@tree=$$(mktemp -d) && trap 'rm -rf "$$tree"' EXIT && cp -Rp app "$$tree/corrigenda" && \
	cp -Rp $(FOLDERS) "$$tree/corrigenda/" && cd "$$tree" && \
	"$(abspath $(BIN))/mypy" --config-file "$(CURDIR)/pyproject.toml" \
		--cache-dir "$(CURDIR)/.mypy_cache/$(PLATFORM)" $(PLATFORM:%=--platform %) -p corrigenda && \
	"$(abspath $(BIN))/lint-imports" --no-cache "$(CURDIR)/pyproject.toml"

format: install
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# The OpenID Connect provider that single sign-on is tested against. Without npm, those tests skip.
$(PROVIDER)/node_modules: $(PROVIDER)/package-lock.json
	@if command -v npm >/dev/null; then cd $(PROVIDER) && npm ci --ignore-scripts --no-audit --no-fund; fi

install: $(VENV)/installed

# Record what is installed as tested. Run it after `make test`, whenever a dependency changes.
constraints:
	$(BIN)/python .ci/versions.py installed > constraints.new
	mv constraints.new constraints.txt

# The tests, with every dependency at exactly its lower bound. TESTS names some of them.
lowest: $(LOWEST).txt
	$(MAKE) test VENV=$(LOWEST) CONSTRAINTS=$<

$(LOWEST).txt: pyproject.toml
	$(PYTHON) .ci/versions.py lowest > $@

# On Linux, PyPI's torch brings gigabytes of CUDA, so a CPU build is tried first.
$(VENV)/installed: pyproject.toml $(CONSTRAINTS)
	@echo "Installing into $(VENV); this takes a few minutes."
	@$(PYTHON) -m venv $(VENV)
	@$(PIP) --upgrade pip
	@$(PIP) $(HELD) --no-deps --no-index torch 2>/dev/null \
		|| $(PIP) $(HELD) --no-deps --retries 0 --timeout 10 \
			--index-url https://download.pytorch.org/whl/cpu torch \
		|| echo "No CPU build of torch was found; taking PyPI's."
	@$(PIP) $(HELD) --editable ".[dev,queue]"
	@touch $@

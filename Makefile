PYTHON ?= python3
VENV ?= .venv
# One more than two cores need, since tests of running sites spend much of their time waiting.
WORKERS ?= 3
STORES ?= embedded
DIST ?= dist
PYTHONS := 3.11 3.12 3.13 3.14
PACKAGES := newsrec newsrec_core recall ranking hotlist coldstart exposure
BIN := $(VENV)/bin
PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements"
# pip would compile on one core, and the libraries' own tests too.
COMPILE := $(BIN)/python -m compileall -q -j 0 -x /site-packages/.*/tests/

.PHONY: demo install test quick lint format docs requirements wordpress-plugin clients

demo: $(VENV)/.installed
	@exec $(BIN)/newsrec demo $(ARGS)

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses=$(WORKERS) --stores=$(STORES) $(ARGS)

# Without the tests that start a site's processes, servers of their own or a browser.
quick: WORKERS = 2
quick: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses=$(WORKERS) --stores=$(STORES) -m "not (boots or browser or slow)" $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

docs: $(VENV)/.installed
	$(BIN)/python -m newsrec.ops.settings_reference > docs/settings.md

wordpress-plugin:
	@mkdir -p $(DIST)
	$(PYTHON) -m zipfile --create $(DIST)/newsrec-wordpress.zip wordpress/newsrec

# `make clients ARGS=python` makes only that one, and needs no Node.
clients: $(VENV)/.installed
	@$(MAKE) --no-print-directory -C clients $(ARGS) \
		PYTHON=$(abspath $(BIN))/python DIST=$(abspath $(DIST))

# Keeps the versions that are pinned already; `make requirements ARGS=--upgrade` moves them on.
requirements: $(VENV)/.installed-dev
	$(PIN) $(ARGS) pyproject.toml -o requirements.txt
	$(PIN) $(ARGS) pyproject.toml --group dev --all-extras -c requirements.txt \
		-o requirements-dev.txt
	$(PIN) $(ARGS) --group clients -o clients/python/requirements.txt
	@# Nobody should need a compiler. http-ece has no wheel, but is plain Python.
	for python in $(PYTHONS); do $(BIN)/uv pip compile --quiet --no-deps --python-version $$python \
		--only-binary :all: --no-binary http-ece requirements-dev.txt >/dev/null || exit; done

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; "%d.%d" % sys.version_info[:2] in "$(PYTHONS)".split() or \
	sys.exit("newsrec needs Python $(firstword $(PYTHONS)) to $(lastword $(PYTHONS)), and this is " \
	+ sys.version.split()[0] + ". Name another, as in: make PYTHON=python$(lastword $(PYTHONS))")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing newsrec and its libraries into $(VENV)"
	$(BIN)/pip install --quiet --no-compile --requirement requirements.txt --editable .
	@$(COMPILE) $(VENV)/lib $(PACKAGES)
	@touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	@touch $@

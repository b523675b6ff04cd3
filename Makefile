PYTHON ?= python3
BIN := .venv/bin
# A path as one word for the shell, even if it has spaces or an apostrophe.
quoted = '$(subst ','\'',$1)'
SOURCES = $(if $(SOURCE),--source $(call quoted,$(SOURCE))) \
	$(if $(REFERENCE),--reference $(call quoted,$(REFERENCE))) \
	$(if $(GLOBE),--globe $(call quoted,$(GLOBE)))
# A second --config would replace the first. If ARGS has one, which must come last, SOURCE is added
# to it.
CONFIG = $(if $(filter --config -C,$(ARGS)),,--config)

.PHONY: run demo test lint check publish calibration benchmark

run: .venv/runtime
	$(BIN)/snakemake --cores 4 $(ARGS) $(if $(SOURCE),$(CONFIG) source=$(call quoted,$(SOURCE)))

demo: .venv/runtime
	$(BIN)/snakemake --cores 4 --config source=demo

test: .venv/dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow studies

check publish: .venv/runtime
	$(BIN)/python -m ukwarming.published $@ $(SOURCES) $(ARGS)

calibration: .venv/studies
	$(BIN)/python -m studies.calibration

benchmark: .venv/studies
	$(BIN)/python -m studies.benchmark $(call quoted,$(SOURCE))

# Each of these empty files marks that a set of packages is installed.
.venv/runtime: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q scripts
	touch $@

.venv/dev .venv/studies: .venv/runtime
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$(@F)]'
	touch $@

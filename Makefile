PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GAMES := contagion signals ecos
DEMOS := commons $(GAMES)
PLAY_commons := contagion --variant commons --seed 3 --seat patron --seat liar --seat reciprocator --seat cooperator --fill mercenary
# PettingZoo runs on Python 3.15, but does not say so yet.
PAST_PETTINGZOOS_CAP = $(shell $(BIN)/python -c 'import sys; print("--ignore-requires-python" * (sys.version_info >= (3, 15)))')
# Python compiles the few modules that are used, and keeps them. pip would take half a minute over all the rest.
INSTALL := $(BIN)/pip install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: always demo test test-slow lint bench golden

demo: demo/commons.html
	@printf 'Open demo/commons.html now: money changes hands, and someone lies. More is on its way.\n\n'
	@$(MAKE) --no-print-directory --jobs 2 demo/league $(GAMES:%=demo/%.html)
	@printf 'Open these in a browser:\n'; printf '  %s\n' $(DEMOS:%=demo/%.html) demo/league/report.html

# Each of these prints all that it has to say at once, since two run side by side.
demo/%.html: $(VENV)/installed always
	@said=$$($(BIN)/spillover play $(or $(PLAY_$*),$*) --out demo/$*.replay && $(BIN)/spillover verify demo/$*.replay \
		&& $(BIN)/spillover view demo/$*.replay --out $@) && printf '%s\n\n' "$$said"

demo/league: $(VENV)/installed always
	@rm -rf $@
	@said=$$($(BIN)/spillover league run examples/leagues/demo.toml --out $@ && $(BIN)/spillover league report $@) \
		&& printf '%s\n\n' "$$said"

test: lint
	$(BIN)/pytest -n auto --dist worksteal

# Everything too long for `make test`, then the games again with every index checked.
test-slow: $(VENV)/installed-dev
	$(BIN)/pytest -m slow -n auto --dist loadgroup
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -n auto --dist worksteal tests/games tests/golden tests/rl

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

golden: $(VENV)/installed-dev
	$(BIN)/python -m tests.golden.playthrough

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[dev]' $(PAST_PETTINGZOOS_CAP)
	@# The hosting platform's certifier needs none of the 400 MB that its package depends on.
	$(INSTALL) --no-deps 'coworld==0.1.64; python_version < "3.13"'
	@touch $@ $(VENV)/installed

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GAMES := contagion signals ecos
DEMOS := commons $(GAMES)
COMMONS := contagion --variant commons --seed 3 --seat patron --seat liar --seat reciprocator --seat cooperator --fill mercenary
# PettingZoo runs on Python 3.15, but does not say so yet.
PAST_PETTINGZOOS_CAP = $(shell $(BIN)/python -c 'import sys; print("--ignore-requires-python" * (sys.version_info >= (3, 15)))')

.PHONY: demo test test-slow lint bench golden

demo: $(VENV)/installed
	$(BIN)/spillover play $(COMMONS) --out demo/commons.replay
	@set -e; for game in $(GAMES); do $(BIN)/spillover play $$game --out demo/$$game.replay; echo; done
	$(BIN)/spillover verify $(DEMOS:%=demo/%.replay)
	@rm -rf demo/league
	$(BIN)/spillover league run examples/leagues/demo.toml --out demo/league
	$(BIN)/spillover league report demo/league
	@set -e; for game in $(DEMOS); do $(BIN)/spillover view demo/$$game.replay --out demo/$$game.html; done
	@printf '\nOpen these in a browser. In the first, money changes hands and someone lies:\n'; printf '  %s\n' $(DEMOS:%=demo/%.html)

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
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]' $(PAST_PETTINGZOOS_CAP)
	@# The hosting platform's certifier needs none of the 400 MB that its package depends on.
	$(BIN)/pip install --quiet --no-deps 'coworld==0.1.64; python_version < "3.13"'
	@touch $@ $(VENV)/installed

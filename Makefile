PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

# Pass flags like this: make run FLAGS="--course course.toml --server.port 8080"
run: .venv/installed
	$(BIN)/elbo-lab $(FLAGS)

test: lint
	sh scripts/install_test_programs.sh $(BIN)/python
	$(BIN)/pytest $(FLAGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

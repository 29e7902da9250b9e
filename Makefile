PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOCK := $(BIN)/uv pip compile --quiet --universal --generate-hashes --python-version 3.10 \
	--no-header --no-annotate
GRADESCOPE_LOCK := autograder/attention_grader/compiling/gradescope/requirements.txt
# IPython's shell needs these. Grading uses only its translator of magics.
UNUSED_ON_GRADESCOPE := asttokens colorama decorator executing jedi \
	matplotlib-inline parso pexpect prompt-toolkit ptyprocess pure-eval stack-data \
	traitlets wcwidth
# JupyterLab's optional check of IRIs adds seconds to `import otter`, and would skew the benchmarks.
SLOWS_OTTER := rfc3987-syntax lark

unexport PYTHONDONTWRITEBYTECODE
# The recipe reads these from the environment, so that a file's name may hold any character.
export VARIANT ROSTER MARKS

.PHONY: dist test lint browser demo accuracy bench rehearse lock

dist: $(VENV)/.run
	@$(BIN)/python -m compileall -q autograder
	@$(BIN)/attention-grader dist $${VARIANT:+--variant "$$VARIANT"} \
		$${ROSTER:+--roster "$$ROSTER"} $${MARKS:+--marks "$$MARKS"}

test: lint browser
	$(BIN)/pytest -q -n auto --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@# Each course has a package `solutions` of its own.
	for course in examples/*; do \
		MYPYPATH=$$course $(BIN)/mypy --no-warn-return-any --cache-dir .mypy_cache/$$course \
			$$course/solutions || exit 1; \
	done
	$(BIN)/lint-imports

browser: $(VENV)/.dev
	@sh scripts/find-browser.sh $(BIN)

demo: $(VENV)/.run
	@$(BIN)/python -m benchmarks.demo demo

accuracy: $(VENV)/.dev
	$(BIN)/python -m tests.chapter3.corpus.measure
	$(BIN)/python -m tests.selfcheck.measure

bench: $(VENV)/.dev
	@$(BIN)/python -m compileall -q autograder
	$(BIN)/python -m benchmarks.run $(ONLY)

rehearse: $(VENV)/.run
	bash scripts/rehearse.sh $(BIN)

lock: $(VENV)/.dev
	$(LOCK) pyproject.toml --group install -c requirements/constraints.txt -o requirements/run.txt
	$(LOCK) pyproject.toml --group install --group dev -c requirements/run.txt -o requirements/dev.txt \
		$(addprefix --no-emit-package ,$(SLOWS_OTTER))
	$(LOCK) --group gradescope -c requirements/run.txt -o $(GRADESCOPE_LOCK) \
		$(addprefix --no-emit-package ,$(UNUSED_ON_GRADESCOPE))

$(VENV)/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2> /dev/null || { \
		echo "Python 3.10 or newer is needed, but $(PYTHON) gives: $$($(PYTHON) --version 2>&1)"; \
		echo "Install one, and name it: make dist PYTHON=python3.12"; exit 1; } >&2
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.run: requirements/run.txt pyproject.toml | $(VENV)/.created
	@echo "Installing into $(VENV). The first time takes a minute or two."
	@$(INSTALL) --no-deps --require-hashes -r requirements/run.txt
	@$(INSTALL) --no-deps --no-build-isolation --editable .
	@$(BIN)/python -S scripts/relative_link.py $(VENV)
	@touch $@

$(VENV)/.dev: requirements/dev.txt $(VENV)/.run
	$(INSTALL) --no-deps --require-hashes -r requirements/dev.txt
	@touch $@

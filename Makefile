# Every target sets up what it needs in .venv. It takes Python 3.10 to 3.14, and Rust.
# The extras have no release for a later Python, so it looks for one that suits.
SUITS := import ensurepip, sys, venv; sys.exit(not (3, 10) <= sys.version_info < (3, 15))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python3.10 \
	/usr/bin/python3; do $$name -c '$(SUITS)' 2>/dev/null && echo $$name && break; done)
BIN := $(CURDIR)/.venv/bin
export PATH := $(PATH):$(HOME)/.cargo/bin
UV := "$(BIN)/uv" --quiet --system-certs
OLDEST := tests/test_env_endings.py tests/test_report.py tests/test_states.py tests/web/test_join.py

# These are the tasks of tools/do.py, which also runs where there is no make.
TASKS := run play serve test quick lint docs test-python test-jax test-rust bench build tools wheels test-wheel platforms
.PHONY: $(TASKS) lock oldest newest texts books puzzles train
.NOTPARALLEL:

$(TASKS):
	@test -n "$(PYTHON)" || { echo "Missing: Python 3.10 to 3.14, with its venv module." \
		"On Debian: apt install python3-venv. Or name one with: make PYTHON=..."; exit 1; }
	@$(PYTHON) tools/do.py $@

# Renews the lock files, to the newest releases that pyproject.toml and Cargo.toml allow.
COMPILE := $(UV) pip compile pyproject.toml --universal --python-version 3.10 --no-header --no-annotate
lock: tools
	$(COMPILE) --upgrade --all-extras $(addprefix --group ,build test bench fuzz platforms) -o requirements.lock
	rm -f oldest.lock
	$(COMPILE) --resolution lowest-direct --extra all --group oldest -o oldest.lock
	newest=$$(rustup check | sed -n 's/^stable.* \([0-9][0-9.]*\) (.*/\1/p'); \
		test -z "$$newest" || echo $$newest > rust-version.lock
	cargo update --quiet
	cargo update --quiet --manifest-path fuzz/Cargo.toml

# Tests with the oldest releases of the libraries that pyproject.toml allows.
oldest: build
	"$(BIN)/python" -m venv target/oldest
	$(UV) pip install --python target/oldest --constraints oldest.lock --extra all -r pyproject.toml --group oldest
	PYTHONPATH=$(CURDIR)/python target/oldest/bin/pytest -q $(OLDEST)

# Tests with the newest releases of everything, in a copy, so that the lock files here stay.
newest:
	rm -rf target/newest && mkdir -p target/newest
	git ls-files -z --cached --others --exclude-standard | xargs -0 tar -c | tar -x -C target/newest
	cd target/newest && git init -q && unset RUSTUP_TOOLCHAIN && $(MAKE) lock && $(MAKE) test

# Collects the front ends' texts into each language's catalogue.
texts: build tools
	"$(BIN)/python" tools/texts.py

# The shipped books of even starts. They change whenever the search does.
books: build
	"$(BIN)/python" tools/books.py

puzzles: build
	"$(BIN)/python" -m tactrics.coach.composing > target/puzzles.txt
	mv target/puzzles.txt python/tactrics/coach/puzzles.txt

# The shipped networks. A file that is already there is trained further, or left as it is.
VARIED := --vary rules house variant
NETS := rust/core/nets
# Four of them go on from the networks of an earlier commit, whose Makefile makes those.
go_on = git show $(2):$(NETS)/$(3).tnn > target/first-$(1).tnn && \
	"$(BIN)/tactrics" train --out $(NETS)/$(1).tnn --from target/first-$(1).tnn --seed 1
train: build
	"$(BIN)/tactrics" train --out $(NETS)/duel.tnn --seed 1 $(VARIED) --width 256 --games 800000
	test -e $(NETS)/duo.tnn || "$(BIN)/tactrics" train --out $(NETS)/duo.tnn \
		--from $(NETS)/duel.tnn --seed 1 --vary rules --games 1100000
	$(call go_on,tournament,fb7558e,tournament-duel) --vary rules --house tournament --games 250000
	$(call go_on,multiplayer,c62a50e,multiplayer) $(VARIED) players --games 170000
	test -e $(NETS)/trio.tnn || "$(BIN)/tactrics" train --out $(NETS)/trio.tnn \
		--from $(NETS)/multiplayer.tnn --seed 1 --players 3 --vary rules --games 65000
	$(call go_on,improvised,fb7558e,improvised) $(VARIED) targets --games 80000
	$(call go_on,edges,fb7558e,edges) $(VARIED) --targets pd --games 60000

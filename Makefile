# Every target sets up what it needs in .venv. It takes Python 3.10 to 3.14, and Rust.
# The extras have no release for a later Python, so it looks for one that suits.
SUITS := import ensurepip, sys, venv; sys.exit(not (3, 10) <= sys.version_info < (3, 15))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python3.10 \
	/usr/bin/python3; do $$name -c '$(SUITS)' 2>/dev/null && echo $$name && break; done)
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH):$(HOME)/.cargo/bin
# The tests start hundreds of processes, and each would compile its libraries anew.
unexport PYTHONDONTWRITEBYTECODE
# Rust's tools would look for make's job server, which they are not given.
unexport MAKEFLAGS MFLAGS
# Everything is installed at the versions in the lock files, so no new release can break a target.
LOCK := requirements.lock
RUST_VERSION := $(shell cat rust-version.lock)
# Where rustup is missing or cannot fetch that version, the Rust that is installed serves.
export RUSTUP_TOOLCHAIN ?= $(shell PATH="$(PATH)" rustup run $(RUST_VERSION) true 2>/dev/null && echo $(RUST_VERSION))
UV := "$(BIN)/uv" --quiet --system-certs
INSTALL := $(UV) pip install --constraints $(LOCK) --python "$(BIN)/python"
OLDEST_INSTALL := $(UV) pip install --python target/oldest/bin/python
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo -n)
OLDEST := tests/test_env_endings.py tests/test_report.py tests/test_states.py tests/web/test_join.py
QUICK := $(patsubst %,tests/test_%.py,rules api records outcomes session states layers languages)
PAGE := python/tactrics/server/page
RUST := Cargo.toml Cargo.lock $(shell find rust -type f)

.PHONY: run play serve test quick test-python test-jax test-rust lock oldest newest lint lint-source
.PHONY: bench texts books puzzles train

run: .venv/built
	"$(BIN)/tactrics" selfplay --games 10000 --bots greedy

play: .venv/built
	"$(BIN)/tactrics"

serve: .venv/serve
	"$(BIN)/tactrics" serve

test: .venv/built .venv/browser lint test-python test-jax test-rust

# For use while editing: the Python linters and the tests of the core's API, in under a minute.
quick: .venv/built .venv/test
	"$(BIN)/ruff" check
	"$(BIN)/mypy"
	"$(BIN)/pytest" -q -x -n 2 --dist worksteal $(QUICK)

test-python: .venv/built .venv/test .venv/browser
	"$(BIN)/pytest" -q -n 3 --dist worksteal --ignore tests/test_jax.py

# JAX keeps threads, so it runs apart from the tests that fork.
test-jax: .venv/built .venv/test
	"$(BIN)/pytest" -q tests/test_jax.py

# With the whole workspace's features, cargo takes the core that maturin has built.
test-rust: .venv/built
	cargo test --locked --quiet --release --workspace --test core --test layers
	cargo test --locked --quiet --release --workspace --doc

# Renews the lock files, to the newest releases that pyproject.toml and Cargo.toml allow.
COMPILE := $(UV) pip compile pyproject.toml --universal --python-version 3.10 --no-header --no-annotate
lock: .venv/made
	$(COMPILE) --upgrade --all-extras $(addprefix --group ,build test bench fuzz) -o $(LOCK)
	rm -f oldest.lock
	$(COMPILE) --resolution lowest-direct --extra all --group oldest -o oldest.lock
	newest=$$(rustup check | sed -n 's/^stable.* \([0-9][0-9.]*\) (.*/\1/p'); \
		echo $${newest:-$(RUST_VERSION)} > rust-version.lock
	cargo update --quiet
	cargo update --quiet --manifest-path fuzz/Cargo.toml

# Tests with the oldest releases of the libraries that pyproject.toml allows.
oldest: .venv/built
	"$(BIN)/python" -m venv target/oldest
	$(OLDEST_INSTALL) --constraints oldest.lock --extra all -r pyproject.toml --group oldest
	PYTHONPATH=$(CURDIR)/python target/oldest/bin/pytest -q $(OLDEST)

# Tests with the newest releases of everything, in a copy, so that the lock files here stay.
newest:
	rm -rf target/newest && mkdir -p target/newest
	git ls-files -z --cached --others --exclude-standard | xargs -0 tar -c | tar -x -C target/newest
	cd target/newest && git init -q && unset RUSTUP_TOOLCHAIN && $(MAKE) lock && $(MAKE) test

lint: .venv/built .venv/lint-rust lint-source
	"$(BIN)/python" -m mypy.stubtest tactrics._native

lint-source: .venv/test
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	PYTHONPATH=python "$(BIN)/lint-imports"
	"$(BIN)/deno" lint --quiet
	"$(BIN)/deno" check --quiet $(PAGE)/main.js

.venv/lint-rust: .venv/made $(RUST) $(wildcard fuzz/Cargo.* fuzz/*/*.rs benches/*.rs *.toml)
	@cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
	@cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
	cargo fmt --all --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	rustfmt --check --edition 2021 benches/yardstick.rs
	nice cargo clippy --locked --quiet --workspace --all-targets -- -D warnings
	nice cargo clippy --locked --quiet --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	clippy-driver --edition 2021 --emit=metadata --out-dir target -D warnings benches/yardstick.rs
	@touch $@

bench: .venv/built .venv/bench
	"$(BIN)/python" benches/speed.py

# Collects the front ends' texts into each language's catalogue.
texts: .venv/built .venv/test
	"$(BIN)/python" tools/texts.py

# The shipped books of even starts. They change whenever the search does.
books: .venv/built
	"$(BIN)/python" tools/books.py

puzzles: .venv/built
	"$(BIN)/python" -m tactrics.coach.composing > target/puzzles.txt
	mv target/puzzles.txt python/tactrics/coach/puzzles.txt

# The shipped networks. A file that is already there is trained further, or left as it is.
train: .venv/built
	"$(BIN)/tactrics" train --out rust/core/nets/duel.tnn --vary rules --seed 1 --games 200000
	"$(BIN)/tactrics" train --out rust/core/nets/crowd.tnn --vary rules players --seed 1 --games 130000
	"$(BIN)/tactrics" train --out rust/core/nets/improvised.tnn --vary rules targets --seed 1 --games 200000
	"$(BIN)/tactrics" train --out rust/core/nets/edges.tnn --from rust/core/nets/improvised.tnn --targets pd --vary rules --seed 1 --games 20000
	"$(BIN)/tactrics" train --out rust/core/nets/centre.tnn --from rust/core/nets/improvised.tnn --targets jj --vary rules --seed 1 --games 20000
	test -e rust/core/nets/advanced.tnn || "$(BIN)/tactrics" train --out rust/core/nets/advanced.tnn --from rust/core/nets/duel.tnn --variant advanced --vary rules --seed 1 --games 30000
	"$(BIN)/tactrics" train --out rust/core/nets/advanced-crowd.tnn --from rust/core/nets/crowd.tnn --variant advanced --vary rules players --seed 1 --games 12000
	"$(BIN)/tactrics" train --out rust/core/nets/tournament-duel.tnn --from rust/core/nets/duel.tnn --house tournament --vary rules --seed 1 --games 200000
	"$(BIN)/tactrics" train --out rust/core/nets/tournament-crowd.tnn --from rust/core/nets/crowd.tnn --house tournament --vary rules players --seed 1 --games 50000

.venv/made: $(LOCK) rust-version.lock
	@test -n "$(PYTHON)" || { echo "Missing: Python 3.10 to 3.14, with its venv module." \
		"On Debian: apt install python3-venv. Or name one with: make PYTHON=..."; exit 1; }
	@cargo --version >/dev/null 2>&1 || { echo "Missing: Rust 1.89 or later, from https://rustup.rs"; exit 1; }
	@cc --version >/dev/null 2>&1 || { echo "Missing: a C linker. On Debian: apt install gcc"; exit 1; }
	@! command -v rustup >/dev/null || rustup run $(RUST_VERSION) true 2>/dev/null \
		|| rustup toolchain install $(RUST_VERSION) --profile minimal --no-self-update \
		|| echo "Rust $(RUST_VERSION) cannot be fetched, so the installed Rust is used."
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --constraint $(LOCK) maturin uv
	@touch $@

.venv/built: .venv/made pyproject.toml $(RUST)
	$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/serve: .venv/built
	$(INSTALL) --extra serve -r pyproject.toml
	@touch $@

.venv/test .venv/bench: .venv/%: .venv/made pyproject.toml
	$(INSTALL) --extra all -r pyproject.toml --group $*
	@touch $@

# The page's tests take the browsers that are there, or else Debian's.
DEBIAN = { $(AS_ROOT) apt-get update -qq && $(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
	apt-get install -qq --no-install-recommends $(1) >/dev/null; }
.venv/browser: .venv/made
	command -v $${CHROMIUM:-chromium-headless-shell} || command -v chromium \
		|| $(call DEBIAN,chromium-headless-shell) \
		|| { $(INSTALL) playwright && "$(BIN)/playwright" install chromium --only-shell; }
	command -v $${FIREFOX:-firefox-esr} || command -v firefox || $(call DEBIAN,firefox-esr) \
		|| { echo "Missing: Firefox. Install it, or name it with FIREFOX=..."; exit 1; }
	@touch $@

# Every target sets up what it needs in .venv. It takes Python 3.10 or later, and Rust.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH):$(HOME)/.cargo/bin
INSTALL := "$(BIN)/python" -m pip install --quiet
RUST := Cargo.toml Cargo.lock $(shell find rust -type f)

.PHONY: run play serve test lint bench train

run: .venv/built
	"$(BIN)/tactrics" selfplay --games 10000 --bots greedy

play: .venv/built
	"$(BIN)/tactrics"

serve: .venv/serve
	"$(BIN)/tactrics" serve

test: lint
	cargo test --locked --quiet -p tactrics-core
	"$(BIN)/pytest" -q -n 2

lint: .venv/test
	cargo fmt --all --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	rustfmt --check --edition 2021 benches/yardstick.rs
	cargo clippy --locked --quiet --workspace --all-targets -- -D warnings
	cargo clippy --locked --quiet --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	clippy-driver --edition 2021 --emit=metadata --out-dir target -D warnings benches/yardstick.rs
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/python" -m mypy.stubtest tactrics._native
	"$(BIN)/lint-imports"

bench: .venv/bench
	"$(BIN)/python" benches/speed.py

# The shipped networks. A file that is already there is trained further, or left as it is.
train: .venv/built
	"$(BIN)/tactrics" train --out rust/core/nets/duel.tnn --vary rules --seed 1 --games 200000
	"$(BIN)/tactrics" train --out rust/core/nets/crowd.tnn --vary rules players --seed 1 --games 50000
	"$(BIN)/tactrics" train --out rust/core/nets/improvised.tnn --vary rules targets --seed 1 --games 50000
	"$(BIN)/tactrics" train --out rust/core/nets/improvised.tnn --vary rules targets --seed 1 --games 200000
	test -e rust/core/nets/advanced.tnn || "$(BIN)/tactrics" train --out rust/core/nets/advanced.tnn --from rust/core/nets/duel.tnn --variant advanced --vary rules --seed 1 --games 30000

.venv/made:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null \
		|| { echo "Missing: Python 3.10 or later. Name one with: make PYTHON=..."; exit 1; }
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null \
		|| { echo "Missing: Python's venv module. On Debian: apt install python3-venv"; exit 1; }
	@cargo --version >/dev/null 2>&1 || { echo "Missing: Rust 1.89 or later, from https://rustup.rs"; exit 1; }
	@cc --version >/dev/null 2>&1 || { echo "Missing: a C linker. On Debian: apt install gcc"; exit 1; }
	$(PYTHON) -m venv .venv
	$(INSTALL) --upgrade pip maturin
	@touch $@

.venv/built: .venv/made pyproject.toml $(RUST)
	$(INSTALL) --no-build-isolation --editable .
	@touch $@

.venv/serve: .venv/built
	$(INSTALL) --no-build-isolation --editable ".[serve]"
	@touch $@

.venv/test .venv/bench: .venv/%: .venv/built
	$(INSTALL) --no-build-isolation --editable ".[all]" --group $*
	@touch $@

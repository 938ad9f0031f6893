import os
import re
import shutil

import pytest
from hosting import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    shared = Server(
        tmp_path_factory.mktemp("served") / "data",
        "--limit",
        "messages=1000",
        "--limit",
        "requests=10000",
    )
    yield shared
    shared.close()


@pytest.fixture
def serve(tmp_path):
    """Starts a server that the test may kill."""
    started = []

    def start(*options):
        started.append(Server(tmp_path / "data", *options))
        return started[-1]

    yield start
    for one in started:
        one.close()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    # The shell needs half the CPU time of the whole browser.
    found = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell")
    found = found or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser):
    """Opens an address in a Chromium that shares nothing with the others."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and not re.search("WebSocket|Failed to load", message.text):
            faults.append(message.text)

    def open_page(url, kept=None, **options):
        """`kept` is what the page finds in the browser's storage."""
        stored = [{"name": name, "value": value} for name, value in (kept or {}).items()]
        origins = [{"origin": "/".join(url.split("/")[:3]), "localStorage": stored}]
        options |= {"storage_state": {"origins": origins}} if kept else {}
        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", note)
        page.on("request", lambda r: "http://127.0.0.1" in r.url[:21] or faults.append(r.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []

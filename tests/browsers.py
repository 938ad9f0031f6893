"""Chromium and Firefox behind one small interface, and a visitor who uses either."""

import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from itertools import count

import tactrics as tx
from support import PATIENCE, until
from websockets.sync.client import connect

PHONE, LAPTOP = (390, 760), (1366, 768)
PROFILE = "JSON.parse(localStorage['tactrics/1/progress']).profile"
_KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift+Tab": "\ue008\ue004"}
_PRECEDING = 2


class ChromiumTab:
    def __init__(self, page):
        self.go, self.run = page.goto, page.evaluate
        self.tap, self.press = page.touchscreen.tap, page.keyboard.press


class Firefox:
    """Playwright cannot touch a stock Firefox, so this speaks WebDriver BiDi."""

    def __init__(self, profile):
        program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or "firefox"
        (profile / "user.js").write_text('user_pref("ui.prefersReducedMotion", 1);')
        words = [program, "--headless", "--remote-debugging-port=0", "--profile", profile]
        log = profile / "log"
        with log.open("w") as file:
            self._process = subprocess.Popen(words, stdout=file, stderr=file)
        url = until(lambda: re.search(r"ws://\S+(?=\n)", log.read_text()))[0]
        self._stack, self._ids, self.faults = ExitStack(), count(), []
        self._socket = self._stack.enter_context(connect(f"{url}/session", proxy=None))
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])

    def ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (said := json.loads(self._socket.recv(PATIENCE)))["type"] == "event":
            if said["params"]["level"] == "error":
                self.faults.append(said["params"]["text"])
        if said["type"] == "error":
            raise RuntimeError(said["message"])
        return said["result"]

    def close(self):
        self._stack.close()
        self._process.terminate()
        self._process.wait()


class FirefoxTab:
    def __init__(self, firefox, size):
        self._ask, self._own = firefox.ask, firefox.ask("browser.createUserContext")
        self._context = self._ask("browsingContext.create", type="window", **self._own)["context"]
        self._do("browsingContext.setViewport", viewport={"width": size[0], "height": size[1]})

    def _do(self, method, **params):
        return self._ask(method, context=self._context, **params)

    def go(self, url):
        self._do("browsingContext.navigate", url=url, wait="interactive")

    def run(self, script):
        asked = {"target": {"context": self._context}, "awaitPromise": False}
        found = self._ask(
            "script.evaluate", expression=f"JSON.stringify({script} ?? null)", **asked
        )
        return json.loads(found["result"]["value"])

    def tap(self, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}}
        self._do("input.performActions", actions=[finger | {"actions": steps}])

    def press(self, key):
        keys = _KEYS.get(key, key)
        steps = [{"type": kind, "value": one} for kind in ("keyDown", "keyUp") for one in keys]
        self._do("browsingContext.activate")
        self._do("input.performActions", actions=[{"type": "key", "id": "keys", "actions": steps}])

    def close(self):
        self._ask("browser.removeUserContext", **self._own)


class Visitor:
    """Scripts only look at the page. All that it does, it does by touch or by keys alone."""

    def __init__(self, tab, touches):
        self.tab, self.touches, self.taps = tab, touches, 0

    def read(self, script):
        try:
            return self.tab.run(script)
        except Exception as error:
            if not re.search("navigat|destroyed|realm|context", str(error), re.IGNORECASE):
                raise
            return None

    def _element(self, selector, text=""):
        return (
            f"[...document.querySelectorAll({json.dumps(selector)})].find((found) => "
            f"found.checkVisibility() && !found.disabled && "
            f"found.textContent.includes({json.dumps(text)}))"
        )

    def has(self, selector, text=""):
        return self.read(f"Boolean({self._element(selector, text)})")

    def sees(self, selector, text=""):
        try:
            until(lambda: self.has(selector, text))
        except AssertionError:
            shown = self.read("document.body.innerText")
            raise AssertionError(f"no {selector} says {text!r}:\n{shown}") from None

    def use(self, text, selector="button, a, summary"):
        self.sees(selector, text)
        element = self._element(selector, text)
        if self.touches:
            self.tab.run(f"{element}.scrollIntoView({{block: 'nearest'}})")
            box = self.tab.run(f"{element}.getBoundingClientRect().toJSON()")
            self.taps += 1
            return self.tab.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        order = f"document.activeElement.compareDocumentPosition({element})"
        for _ in range(200):
            if not (place := self.tab.run(order)):
                return self.tab.press("Enter")
            self.tab.press("Shift+Tab" if place & _PRECEDING else "Tab")
        raise AssertionError(f"Tab never reaches {text!r}")

    def use_extra(self, text):
        """A phone shows such a button only under More."""
        if self.has("#show-extras"):
            self.use("", "#show-extras")
        self.use(text)

    def type(self, text):
        for key in text:
            self.tab.press(key)

    def play(self, action):
        """A rotation, or the end of the turn."""
        if action == "end":
            return self.use("", "#confirm") if self.touches else self.tab.press("Enter")
        tower, way = f"#board [data-tower={action[0]}]", f'[data-way="{int(action[1] + "1")}"]'
        if not self.touches:
            self.type(action[0])
        elif not self.has(f"{tower}[aria-pressed=true]"):
            self.use("", tower)
        self.sees(f"{tower}[aria-pressed=true]")
        before = self._board()
        if self.touches:
            self.use("", way)
        else:
            self.type(action[1])
        return until(lambda: self._board() != before)

    def game(self, server):
        """That of the table which the page shows."""
        self.sees("#seats li")
        return tx.Game.parse(server.record(self.read("location.pathname").split("/")[2]))

    def awaited_game(self, server, seats=(0,)):
        """The game, once the page has caught up with it and it is over or awaits one of `seats`."""

        def caught_up():
            game = self.game(server)
            if game.outcome:
                return self.has("#question h2") and [game]
            shown = self.read("document.querySelectorAll('#moves button').length")
            is_shown = shown >= sum(bool(action.tower) for action in game.actions)
            is_fresh = self.read("!document.getElementById('hint').disabled")
            return game.position.mover in seats and is_shown and is_fresh and [game]

        return until(caught_up)[0]

    def finish_turn(self, server, actions):
        turns = self.game(server).turns_played
        for action in actions:
            if action.tower:
                self.play(str(action))
        if not self.has("#question h2"):
            self.play("end")

        def is_played():
            if self.has("#question button", "Do it anyway"):
                self.use("Do it anyway")
            game = self.game(server)
            # A full turn is in the record before it is confirmed, and so before any warning shows.
            return game.outcome or (game.turns_played > turns and "Unconfirmed" not in game.tags)

        until(is_played)

    def _board(self):
        return self.read(
            "['#status', '#moves'].map((part) => document.querySelector(part)?.textContent)"
        )

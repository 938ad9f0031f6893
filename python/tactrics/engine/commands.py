"""The commands of the protocol, which docs/script/engine.md lists."""

import re
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tactrics import _native
from tactrics._util.text import explain, printable
from tactrics._util.threads import awaited
from tactrics.bots import BotSpec
from tactrics.engine.thinking import Thinking
from tactrics.errors import NotationError, SettingError, TactricsError
from tactrics.game import CARRIED, Game, Position, Rules, play_move

_SEARCH_OPTIONS = {"hash": "mb"} | {name: name for name in ("threads", "patience", "eval", "net")}
"""The protocol's names for the options of `search`."""
_EMPTY = "<empty>"
_LIMITS = {"movetime": "ms", "nodes": "nodes", "depth": "depth"}
_MOST = dict(_native.SEARCH_LIMITS)
_MOST_WAITING = 1000


def _number(name: str, text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", text):
        raise NotationError(f"{name} needs a whole number, not {text[:24]!r}")
    return int(text)


class Engine:
    """A command that cannot be obeyed is answered with `info string error: ...`."""

    def __init__(self, start: Position, rules: Rules, send: Callable[[str], None]) -> None:
        self._blank = Game(start, rules=rules)
        self._position: list[str] | None = ["startpos"]
        """The words of the last `position`, which a change of the rules applies to anew."""
        self._game: Game | None = self._blank
        """None after a position that was refused, so that no move is given for another."""
        self._search = BotSpec("search")
        self._may_ponder = False
        self._pondering: Thinking | None = None
        self._searches = deque[Thinking]()
        """The first may be running. The others wait, while commands are still read."""
        # One thread for every search, because a search keeps its caches with its thread.
        self._pool = ThreadPoolExecutor(1)
        self._write, self._lock = send, threading.Lock()

    def _send(self, line: str) -> None:
        with self._lock:
            self._write(line)

    def refuse(self, line: str, cause: str) -> None:
        """Whoever waits for an answer to that line gets one too."""
        command, *words = line[:100].lower().split() or [""]
        self._send(f"info string error: {printable(cause)}")
        if command == "position":
            self._game = None
        elif command == "query":
            self._send(f"response {_without_a_game(' '.join(words))}")
        elif command == "go":  # In its turn, or it would pass for an earlier search's answer.
            self._end_endless()
            self._pool.submit(self._send, "bestmove none")

    def refuse_unread(self, head: str, cause: str) -> None:
        """For a line of which only the `head` could be read."""
        if head.lower().split()[:1] == ["position"]:
            self._position = None
        self.refuse(head.strip(), cause)

    def stop(self) -> None:
        """Every search, running or waiting, gives the best turn that it has."""
        for search in self._searches:
            search.stop()
        self.finish()

    def finish(self) -> None:
        """Lets the searches that have a limit run to it, and stops any other."""
        self._end_endless()
        while self._searches:
            self._searches.popleft().wait()
        awaited(self._pool.submit(int))

    def _end_endless(self) -> None:
        if self._searches and self._searches[-1].is_endless:
            self._searches[-1].stop()

    def obey(self, line: str) -> bool:
        """Carries out one line, and says whether the engine goes on."""
        command, *words = line.split() or [""]
        try:
            match command.lower():
                case "ugi":
                    self._introduce()
                case "isready":
                    _native.distance((self._game or self._blank).start)
                    self._send("readyok")
                case "setoption":
                    self._set_option(line.strip()[len(command) :].strip())
                case "uginewgame":
                    self._set_position(["startpos"])
                case "position":
                    self._set_position(words)
                case "query":
                    self._send(f"response {self._answer(' '.join(words).lower())}")
                case "go":
                    self._go([word.lower() for word in words])
                case "ponderhit":
                    if not (self._pondering and self._pondering.is_endless):
                        raise SettingError("ponderhit needs a go ponder that has not been stopped")
                    self._pondering.release()
                case "stop":
                    self.stop()
                case "quit":
                    return False
                case unknown if unknown:
                    raise NotationError(f"there is no command {command[:24]!r}")
        except TactricsError as error:
            self.refuse(line.strip(), explain(error))
        return True

    def _introduce(self) -> None:
        blank, start = self._blank, self._blank.start
        self._send(f"id name tactrics {_native.VERSION}")
        self._send("id author the tactrics project")
        for option in (
            f"Players type spin default {start.players} min 1 max 6",
            f"Minority type combo default {start.minority} var off var turn var action",
            f"Variant type combo default {start.variant} var crossing var advanced",
            f"House type string default {start.house or _EMPTY}",
            f"Standoff type string default {blank.standoff}",
            f"MaxTurns type spin default {blank.max_turns or 0} min 0 max {_native.MAX_TURNS}",
            f"Threads type spin default 1 min 1 max {_MOST['threads']}",
            f"Hash type spin default 64 min 10 max {_MOST['mb']}",
            "Ponder type check default false",
            "Patience type string default never",
            "Eval type combo default learned var learned var hand var rulebook var ladder",
            f"Net type string default {_EMPTY}",
        ):
            self._send(f"option name {option}")
        self._send("ugiok")

    def _set_option(self, text: str) -> None:
        if not (found := re.fullmatch(r"name\s+(\S+)\s+value\b\s*(.*)", text, re.IGNORECASE)):
            raise NotationError("write setoption name NAME value VALUE")
        name, value, start = found[1].lower(), found[2], self._blank.start
        if name == "house":
            value = value.replace(_EMPTY, "")
        elif "," in value:
            raise NotationError("write setoption name NAME value VALUE, with no comma")
        if name == "ponder":
            if value.lower() not in ("true", "false"):
                raise NotationError(f"Ponder must be true or false, not {value[:24]!r}")
            self._may_ponder = value.lower() == "true"
            return
        if name in _SEARCH_OPTIONS:
            is_unset = name == "net" and value in ("", _EMPTY)
            changed = self._search.with_option(_SEARCH_OPTIONS[name], None if is_unset else value)
            changed.checksum()
            self._search = changed
            return
        rules = self._blank.rules
        if name == "players":
            start = rules.start(_number(name, value))
        elif name in CARRIED:
            start = (rules := rules.replace(**{name: value})).start(start.players)
        elif name == "standoff":
            rules = rules.replace(standoff=value)
        elif name == "maxturns":
            rules = rules.replace(max_turns=_number(name, value) or None)
        else:
            raise SettingError(f"there is no option {name[:24]!r}")
        self._blank = Game(start, rules=rules)
        if self._position is not None:
            self._set_position(self._position)

    def _set_position(self, words: list[str]) -> None:
        self._game, blank, lower = None, self._blank, [word.lower() for word in words]
        self._position = words
        split = lower.index("moves") if "moves" in lower else len(words)
        if lower[:split] == ["startpos"]:
            start = blank.start
        elif lower[:1] == ["fen"]:
            start = Position.parse(" ".join(words[1:split]))
        else:
            raise NotationError("write position startpos or position fen TEXT, and then any moves")
        game = Game(start, rules=blank.rules.on(start))
        for move in words[split + 1 :]:
            play_move(game, move)
        self._game = game

    def _current(self) -> Game:
        if self._game is None:
            raise SettingError("the last position was refused: send another")
        return self._game

    def _answer(self, question: str) -> str:
        game = self._current()
        if question == "result":
            unwon = "draw" if game.outcome else "none"
            return unwon if game.winner is None else f"p{game.winner + 1}win"
        if question == "gameover":
            return str(game.outcome is not None).lower()
        if re.fullmatch(r"p[1-6]turn", question):
            return str(game.position.mover == int(question[1]) - 1).lower()
        raise NotationError(f"there is no query {question[:24]!r}")

    def _go(self, words: list[str]) -> None:
        self._end_endless()
        while self._searches and self._searches[0].is_done:
            self._searches.popleft().wait()
        if len(self._searches) >= _MOST_WAITING:
            raise SettingError(f"{_MOST_WAITING:,} searches are waiting already")
        game, pairs = (
            self._current(),
            [word for word in words if word not in ("infinite", "ponder")],
        )
        if game.outcome:
            raise SettingError(f"the game is over, {game.outcome}")
        given = {k: _number(k, v) for k, v in zip(pairs[::2], [*pairs[1::2], ""], strict=False)}
        for name in given:
            if name not in _LIMITS and not re.fullmatch(r"p[1-6](time|inc)", name):
                raise NotationError(f"go has no limit {name[:24]!r}")
        limits = {
            key: min(max(given[name], 1), _MOST[key])
            for name, key in _LIMITS.items()
            if name in given
        }
        mover, seconds = f"p{game.position.mover + 1}", None
        if f"{mover}time" in given:
            seconds = given[f"{mover}time"] / 1000, given.get(f"{mover}inc", 0) / 1000
        if seconds or "infinite" in words:
            limits.setdefault("ms", _MOST["ms"])
        bot = self._search
        for key, limit in limits.items():
            bot = bot.with_option(key, limit)
        bot.check(game.first_state)
        waits = "infinite" in words or "ponder" in words
        search = Thinking(bot, game, seconds, waits, self._may_ponder, self._send, self._pool)
        self._searches.append(search)
        self._pondering = search if "ponder" in words and "infinite" not in words else None


def _without_a_game(question: str) -> str:
    """No move can be played, so a match runner must not go on asking for one."""
    if question == "gameover":
        return "true"
    return "false" if re.fullmatch(r"p[1-6]turn", question) else "none"

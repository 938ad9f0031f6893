"""Another program as a player."""

import shlex
import shutil
import sys
from typing import TYPE_CHECKING, Any

from tactrics._util.text import printable
from tactrics._util.threads import Tick
from tactrics.errors import BotError, IllegalActionError, NotationError
from tactrics.game import Action, Game, Position, Rules, TimeLeft, move_text, play_move

if TYPE_CHECKING:
    from tactrics.bots._process import Process

_MOVE_MS = 100
"""The time for a turn without a time control."""
_START_SECONDS = 20
_GRACE_SECONDS = 5
"""How late an answer may be without a time control."""


def words_of(command: str) -> list[str]:
    """As the system's shell would split it: on Windows, only double quotes mean anything."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


class Program:
    """The process starts when it is first needed, and ends with `close` or with this object."""

    def __init__(self, command: str) -> None:
        try:
            self._command, self._words = command, words_of(command)
        except ValueError as error:
            raise NotationError(f"ugi:{command[:40]} is not a command: {error}") from None
        if not self._words or "\0" in command:
            raise NotationError("ugi: needs a command, as in ugi:./engine")
        if not (program := shutil.which(self._words[0])):
            raise NotationError(f"ugi: there is no program '{printable(self._words[0][:200])}'")
        self._words[0] = program  # Windows itself would not look for `engine.cmd`.
        self._process: Process | None = None
        self._rules: tuple[Position, Rules] | None = None

    def prepare(self, game: Game, tick: Tick = None) -> "Process":
        """Has the program ready for a game under these rules."""
        if self._process and self._process.kill.alive and self._rules == (game.start, game.rules):
            return self._process
        # Every use of a bot loads this module, and few start a program.
        from tactrics.bots._process import Process

        self.close()
        self._process, self._rules = Process(self._words), (game.start, game.rules)
        listed = self._process.exchange(["ugi"], "ugiok", _START_SECONDS, tick)
        has_rule = ["option", "name", "standoff"] in ([word.lower() for word in o] for o in listed)
        options = [f"setoption name Standoff value {game.standoff}"] if has_rule else []
        for lines in (options, ["uginewgame", _position(game.anew())]):
            self._process.exchange([*lines, "isready"], "readyok", _START_SECONDS, tick)
        return self._process

    def choose(
        self, game: Game, tick: Tick = None, time_left: TimeLeft | None = None
    ) -> list[Action]:
        go, seconds = f"go movetime {_MOVE_MS}", _MOVE_MS / 1000 + _GRACE_SECONDS
        if time_left:
            seats = list(enumerate(time_left.seconds, 1))
            times = [f"p{seat}time {max(int(1000 * left), 1)}" for seat, left in seats]
            increments = [f"p{seat}inc {int(1000 * time_left.increment)}" for seat, _ in seats]
            go, seconds = (
                " ".join(["go", *times, *increments]),
                time_left.seconds[game.position.mover],
            )
        answer = self.prepare(game, tick).exchange([_position(game), go], "bestmove", seconds, tick)
        move, after = "".join(answer[-1][1:2]), Game(game.position, rules=game.rules)
        try:
            play_move(after, move)
        except (IllegalActionError, NotationError) as error:
            raise BotError(f"it sent bestmove {move[:40]}: {error}") from None
        return after.actions

    def close(self) -> None:
        if self._process:
            self._process.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self._command,)


def _position(game: Game) -> str:
    """A move is never half a turn, so in mid-turn the position goes without its past."""
    if game.position.actions_used:
        game = Game(game.position, rules=game.rules)
    start = "startpos" if game.start == Position.start() else f"fen {game.start}"
    moves = [move_text(turn.actions) for turn in game.turns()]
    if not moves:
        return f"position {start}"
    return f"position {start} moves {' '.join(moves)}"

"""Bots by name, built in or the user's own."""

import importlib
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple, Protocol, SupportsIndex

from tactrics import _checks, _native
from tactrics._native import Action, BotSpec, GameState, Position
from tactrics._time_control import TimeLeft
from tactrics._ugi.program import Program
from tactrics.errors import IllegalActionError, NotationError, SettingError
from tactrics.game import Game

__all__ = ["LEVELS", "Bot", "Player", "TimeLeft", "make_bot"]

Tick = Callable[[], object] | None


class _Levels(Mapping[str, str]):
    """Read-only, and unlike a mapping proxy it can be pickled."""

    def __getitem__(self, level: str) -> str:
        return dict(_native.LEVELS)[level]

    def __iter__(self) -> Iterator[str]:
        return iter(dict(_native.LEVELS))

    def __len__(self) -> int:
        return len(_native.LEVELS)

    def __repr__(self) -> str:
        return repr(dict(self))


LEVELS: Mapping[str, str] = _Levels()
"""Opponents for people, weakest first: each level's name, and the bot that it stands for."""


class Player(Protocol):
    """Anything that can take a seat.

    It may also have the attributes `name` and `version`. Stored games then know it by those, and
    not by its class, so change the version whenever its play changes. If `choose` has a
    parameter `time_left`, it gets a `TimeLeft` under a time control.
    """

    def choose(self, game: Game, /) -> Iterable[Action | SupportsIndex | str]:
        """The actions that finish the mover's turn."""


class Bot:
    """A built-in bot. The same name and seed make the same choices, unless `ms=` limits them."""

    yielded = False
    """After `choose`, whether the turn gave up a hold because the bot's patience was over."""
    _random = 0
    """After `choose`, a bit for each action that was drawn at random."""

    def __init__(self, name: str | BotSpec, seed: int | None = None) -> None:
        self.spec = spec_of(name)
        self.spec.checksum()
        self.name = str(self.spec)
        self.chance: float | None = None
        """After `choose`, the mover's winning chance, if this bot searches."""
        self._seed, self._choices = _checks.seed_or_fresh(seed), 0

    def choose(
        self, game: Game | Position, tick: Tick = None, *, time_left: TimeLeft | None = None
    ) -> list[Action]:
        """The actions that finish the mover's turn.

        A long think calls `tick` 25 times a second, and gives up with any error that it raises.
        With `time_left`, a search budgets its own time.
        """
        past, seconds = history(game), None
        if time_left is not None:
            position = game.position if isinstance(game, Game) else game
            if len(_checks.instance(time_left, TimeLeft, "time_left").seconds) != position.players:
                raise SettingError(f"time_left needs the seconds of {position.players} seats")
            seconds = time_left.seconds[position.mover], time_left.increment
        choice = _native.choose(self.spec, past, self._seed, self._choices, tick, seconds)
        self.chance, self.yielded = choice["chance"], choice["yielded"]
        self._random, self._choices = choice["random"], self._choices + 1
        return choice["turn"]

    def __repr__(self) -> str:
        return f"Bot({self.name!r}, seed={self._seed})"


def spec_of(name: str | BotSpec) -> BotSpec:
    return name if isinstance(name, BotSpec) else BotSpec(name)


class History(NamedTuple):
    """A game as the core's bots take it."""

    start: GameState
    actions: list[Action]


def history(game: Game | Position) -> History:
    if isinstance(game, Game):
        return History(game._states[0], game.actions)
    if isinstance(game, Position):
        return History(GameState(game, "off", None), [])
    raise TypeError(f"expected a Game or a Position, not {type(game).__name__}")


def make_bot(name: str | BotSpec, seed: int | None = None) -> Bot:
    """The bot `name` or `name:key=value,key=value`. With no seed it draws a fresh one.

    `py:module:name` imports a player of the user's own: an object with `choose(game)`, or a class
    or function that makes one, and that gets `seed` if it has such a parameter. In place of such an
    object it may be a policy: a function from `States` to actions.
    `ugi:COMMAND` runs another program, which speaks the Universal Game Interface.
    """
    spec = spec_of(name)
    return Bot(spec, seed) if spec.is_built_in else _Foreign(spec, _checks.seed_or_fresh(seed))


def is_policy(given: object) -> bool:
    return callable(given) and not isinstance(given, type) and not hasattr(given, "choose")


def as_player(given: Any, seed: int) -> Player:
    """A player as it is, or a policy in a seat."""
    if is_policy(given):
        from tactrics._policies import Seated

        given = Seated(given, seed)
    player: Player = given
    return player


class _Foreign(Bot):
    """A user's player or program, by name."""

    def __init__(self, spec: BotSpec, seed: int) -> None:
        self.spec, self.name, self.chance, self._seed = spec, str(spec), None, seed
        self._player = as_player(load(spec, seed), seed)

    def choose(
        self, game: Game | Position, tick: Tick = None, *, time_left: TimeLeft | None = None
    ) -> list[Action]:
        turn = turn_of(
            self._player, Game(game) if isinstance(game, Position) else game, tick, time_left
        )
        if isinstance(self._player, Bot):
            self.chance, self.yielded = self._player.chance, self._player.yielded
        return turn


def unwrapped(player: Player) -> Player:
    """The user's own object, if `player` was made from a name."""
    return player._player if isinstance(player, _Foreign) else player


def turn_of(player: Player, game: Game, tick: Tick, time_left: TimeLeft | None) -> list[Action]:
    """What any player gives, as actions. Five are enough to show that there are too many."""
    choose: Callable[..., Any] = player.choose
    position = game.position
    if isinstance(player, _Foreign | Program):
        turn = choose(game, tick, time_left=time_left)
    elif time_left and "time_left" in inspect.signature(choose).parameters:
        turn = choose(game, time_left=time_left)
    else:
        turn = choose(game)
    if isinstance(turn, str) or not isinstance(turn, Iterable):
        raise TypeError(f"choose must give a list of actions, not {type(turn).__name__}")
    actions = []
    for given in islice(turn, 5):
        try:  # A slot has its meaning from the position.
            actions.append(position.action(given))
            position = position.play(given)
        except IllegalActionError:
            actions.append(Action(given))
    return actions


def _makes_a_bot(found: Any) -> bool:
    """A class does, and a function that needs no argument but `seed`. A policy needs its batch."""
    if not is_policy(found):
        return inspect.isclass(found)
    # A network's `__call__` often hands any arguments on to its `forward`.
    parameters = inspect.signature(getattr(found, "forward", found)).parameters.values()
    return not any(
        given.name != "seed" and given.default is given.empty and "VAR" not in given.kind.name
        for given in parameters
    )


def load(name: BotSpec, seed: int) -> Any:
    """The player or the policy that a user's name stands for."""
    if name.family == "ugi":
        return Program(name.source)
    module, _, attribute = name.source.partition(":")
    if not module or not attribute:
        raise NotationError(f"{str(name)!r} should have the form py:module:name")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(importlib.import_module(module), attribute)
        if _makes_a_bot(found):
            found = found(seed=seed) if "seed" in inspect.signature(found).parameters else found()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise NotationError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not is_policy(found) and not callable(getattr(found, "choose", None)):
        raise NotationError(f"{name} has no method choose(game), and is no function of States")
    return found

"""The one protocol of a player, and the bot that puts any of them in a seat."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple, Protocol, SupportsIndex

from tactrics import _native
from tactrics._native import BotSpec
from tactrics._util import checks
from tactrics._util.threads import Tick
from tactrics.bots._loading import is_policy, load
from tactrics.bots._program import Program
from tactrics.errors import IllegalActionError, SettingError
from tactrics.game import Action, Game, GameState, Position, TimeLeft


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


Given = str | BotSpec | Player | Callable[[Any], Any]
"""A bot's name, a player, or a policy: a function from `States` to actions."""


class Bot:
    """A built-in bot, or a user's `player`. The same name and seed make the same choices, unless
    `ms=` limits them.

    After `choose`, `chance` is the mover's winning chance if the bot searches, `yielded` says
    whether the turn gave up a hold, and `slips` has a bit for each action drawn at random.
    """

    def __init__(self, name: Given, seed: int | None = None) -> None:
        self._seed, self._choices = checks.seed_or_fresh(seed), 0
        self.chance: float | None = None
        self.yielded, self.slips = False, 0
        self.spec = spec_for(name)
        self.name, found = str(self.spec), name
        if self.spec.is_built_in:
            self.spec.checksum()  # A network that cannot be read is refused now.
        elif isinstance(name, str | BotSpec):
            found = load(self.spec, self._seed)
        self.player = None if self.spec.is_built_in else _as_player(found, self._seed)

    def choose(
        self, game: Game | Position, tick: Tick = None, *, time_left: TimeLeft | None = None
    ) -> list[Action]:
        """The actions that finish the mover's turn.

        A long think calls `tick` 25 times a second, and gives up with any error that it raises.
        With `time_left`, a search budgets its own time.
        """
        game, seconds = as_game(game), None
        if time_left is not None:
            position = game.position
            if len(checks.instance(time_left, TimeLeft, "time_left").seconds) != position.players:
                raise SettingError(f"time_left needs the seconds of {position.players} seats")
            seconds = time_left.seconds[position.mover], time_left.increment
        if (player := self.player) is not None:
            turn = _turn_of(player, game, tick, time_left)
            if isinstance(player, Bot):
                self.chance, self.yielded, self.slips = player.chance, player.yielded, player.slips
            return turn
        choice = _native.choose(self.spec, history(game), self._seed, self._choices, tick, seconds)
        self.chance, self.yielded = choice["chance"], choice["yielded"]
        self.slips, self._choices = choice["random"], self._choices + 1
        return choice["turn"]

    @property
    def is_program(self) -> bool:
        """Whether it runs outside this process, where a fault is a forfeit and not an error."""
        return isinstance(self.player, Program)

    def __repr__(self) -> str:
        return f"Bot({self.name!r}, seed={self._seed})"


def spec_for(given: Any) -> BotSpec:
    """A name's, or else one that says where an object's code is."""
    if isinstance(given, str | BotSpec):
        return spec_of(given)
    if not is_policy(given) and (isinstance(given, type) or not hasattr(given, "choose")):
        raise TypeError(
            f"a bot is a name, an object with choose(game) or a function of States, not {given!r}"
        )
    kind = given if inspect.isfunction(given) else type(given)
    return BotSpec(f"py:{kind.__module__}:{kind.__qualname__}")


def spec_of(name: str | BotSpec) -> BotSpec:
    return name if isinstance(name, BotSpec) else BotSpec(name)


class History(NamedTuple):
    """A game as the core's bots take it."""

    start: GameState
    actions: list[Action]


def history(game: Game) -> History:
    return History(game.first_state, game.actions)


def as_game(game: Game | Position) -> Game:
    if not isinstance(game, Game | Position):
        raise TypeError(f"expected a Game or a Position, not {type(game).__name__}")
    return Game(game) if isinstance(game, Position) else game


def make_bot(name: str | BotSpec, seed: int | None = None) -> Bot:
    """The bot `name` or `name:key=value,key=value`. With no seed it draws a fresh one.

    `py:module:name` imports a player of the user's own: an object with `choose(game)`, or a class
    or function that makes one, and that gets `seed` if it has such a parameter. In place of such an
    object it may be a policy: a function from `States` to actions.
    `ugi:COMMAND` runs another program, which speaks the Universal Game Interface.
    """
    return Bot(spec_of(name), seed)


def _as_player(given: Any, seed: int) -> Player:
    if is_policy(given):
        from tactrics.bots.policies import PolicyPlayer

        given = PolicyPlayer(given, seed)
    player: Player = given
    return player


def _turn_of(player: Player, game: Game, tick: Tick, time_left: TimeLeft | None) -> list[Action]:
    """What any player gives, as actions. Five are enough to show that there are too many."""
    choose: Callable[..., Any] = player.choose
    position = game.position
    if isinstance(player, Program):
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

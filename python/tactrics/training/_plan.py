"""What defines a training run, and how it goes from its start to its end."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Struct

from tactrics import _native
from tactrics._util import checks
from tactrics.books import for_a_run
from tactrics.bots import BotSpec
from tactrics.errors import SettingError
from tactrics.game import Position, Rules, standard, start_towers, with_towers

VARIED = ("rules", "house", "variant", "players", "targets")
USUAL_WIDTH = 128

_LEARNING_SHARE = 0.87
"""Of a budget in minutes. The rest is for the calibration and the gating match."""
_SEATS_A_GENERATION = 512
"""A full generation has this many games, divided by their seats."""
FULL_GATE = 400
"""The games of the longest gating match."""

_LONGEST_OPPONENT = 120
"""The characters of its name, which must fit in the file's header."""

_RATE = 1e-3
_WARM_UP_GAMES = 100_000
"""A finished network would first get worse at the full rate. So its rate rises over so many."""
_LEAST_GUIDANCE = 0.01


class Job(Struct, frozen=True, omit_defaults=True):
    """The games that a network is trained for, and the seed."""

    start: str
    standoff: str
    vary: tuple[str, ...]
    seed: int
    even_starts: bool = False
    against: str | None = None

    def recipe(self) -> _native.Recipe:
        rules, start = Rules(standoff=self.standoff), Position(self.start)
        book = for_a_run([start], rules) if self.even_starts else ()
        opponent = BotSpec(self.against) if self.against else None
        return _native.Recipe(rules.begin(start), self.vary, book, opponent)


def _opponent(against: str | None, varied: set[str]) -> str | None:
    if against is None:
        return None
    if not (spec := BotSpec(against)).is_built_in:
        raise SettingError(f"against takes a built-in bot; to learn from {spec}, store its games")
    if spec.option("net") and varied - {"rules"}:
        raise SettingError("against a network of your own, only the rules can vary")
    if len(str(spec).encode()) > _LONGEST_OPPONENT:
        raise SettingError(f"against takes a name of {_LONGEST_OPPONENT} characters at most")
    return str(spec)


def _check_varied_game(position: Position, varied: set[str], even_starts: bool) -> None:
    """For house rules or a variant that change from game to game."""
    if even_starts or position.turn > 1 or not start_towers(position):
        raise SettingError("with the house rules or the variant varied, games begin at towers")
    if "house" in varied and position.house:
        raise SettingError("with the house rules varied, none can be set")
    if "variant" in varied and position.variant != Rules().variant:
        raise SettingError("with the variant varied, none can be set")


def job(
    position: Position,
    rules: Rules,
    vary: Iterable[str],
    seed: int,
    even_starts: bool = False,
    against: str | None = None,
) -> Job:
    """The job for these arguments. Where it varies, its start is that of the gating match."""
    asked = {vary} if isinstance(vary, str) else set(vary)
    if unknown := asked - set(VARIED):
        raise SettingError(f"vary takes {', '.join(VARIED)}; not {min(map(repr, unknown))}")
    if asked & {"house", "variant"}:
        _check_varied_game(position, asked, even_starts)
    if "targets" in asked:
        asked.discard("players")
    if asked & {"players", "targets"}:
        if even_starts:
            raise SettingError("even starts are of one set-up, so players and targets cannot vary")
        if position.players != 2 or position != standard(position):
            raise SettingError(
                "with players or targets varied, only the rules can be set, and no start"
            )
        targets = "lqa" if "players" in asked else "kb"
        position = with_towers(position, targets=targets)
    if position.players < 2:
        raise SettingError("one player needs no network: the distance table solves that game")
    rule = rules.standoff
    if "rules" in asked:
        if rules.standoff_rounds or rules.minority != Rules().minority:
            raise SettingError("with the rules varied, no minority or standoff rule can be set")
        rule = "nearest:10"
    opponent = _opponent(against, asked)
    return Job(str(position), rule, tuple(sorted(asked)), checks.seed(seed), even_starts, opponent)


class Stage(Struct):
    """How far a run has come."""

    generations: int = 0
    games: int = 0
    studied: int = 0
    """The games, among those, that came from stored self-play."""
    seconds: float = 0.0
    error: float = 0.0


@dataclass(frozen=True)
class Budget:
    """Learning ends at the first limit that it meets."""

    games: int | None
    minutes: float | None

    def spent(self, stage: Stage) -> float:
        """From 0 to 1."""
        in_games = stage.games / self.games if self.games else 0
        in_time = stage.seconds / (60 * _LEARNING_SHARE * self.minutes) if self.minutes else 0
        return min(max(in_games, in_time), 1)

    def generation(self, stage: Stage, players: int) -> int:
        """The games of the next one. The first are short, because a new network changes fast."""
        size = min(24 + stage.games // 200, _SEATS_A_GENERATION // players)
        return min(size, self.games - stage.games) if self.games else size

    def rate(self, stage: Stage, known: int | None) -> float:
        """The learning rate. It warms up, holds, and then falls in a straight line.

        `known` are the games that a finished network had counted when this run took it up.
        """
        rising = (stage.generations + 1) / 5
        if known is not None:
            rising = 0.1 + (stage.games - known) / _WARM_UP_GAMES
        falling = 0.05 + 0.95 * (1 - self.spent(stage)) / 0.6
        return _RATE * min(rising, falling, 1)


def guidance(stage: Stage, is_new: bool) -> float:
    """How much of a board's worth comes from the race alone. A new network needs much."""
    return min(_LEAST_GUIDANCE + 0.85**stage.generations, 1) if is_new else _LEAST_GUIDANCE


def calibration_games(job: Job, stage: Stage) -> int:
    """Each number of players has a fit of its own, so a job with several needs more."""
    return min(8 + stage.games // (25 if {"players", "targets"} & set(job.vary) else 120), 3000)


def gate_games(stage: Stage) -> int:
    return min(20 + stage.games // 50, FULL_GATE)

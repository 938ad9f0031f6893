"""From a run's arguments to all that is needed to play its games."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tactrics import _native
from tactrics._util import checks
from tactrics.bots import Entrant
from tactrics.errors import SettingError
from tactrics.game import Position, Rules
from tactrics.selfplay._settings import OPTIONAL_COLUMNS, Settings, described

_IN_FLIGHT = 4096


@dataclass(frozen=True)
class Plan:
    settings: Settings
    starts: Sequence[Position]
    bots: Sequence[Entrant]
    """One for each seat."""
    in_flight: int = _IN_FLIGHT

    @property
    def is_native(self) -> bool:
        """Whether the core plays the games, asking Python at most for policies' actions."""
        return all(bot.is_built_in or bot.is_policy for bot in self.bots)

    @property
    def has_policy(self) -> bool:
        return any(bot.is_policy for bot in self.bots)

    @cached_property
    def options(self) -> dict[str, Any]:
        """The settings as the core takes them."""
        settings = self.settings
        return {
            "starts": list(map(settings.rules.begin, self.starts)),
            "bots": [bot.given if bot.is_built_in else None for bot in self.bots],
            "marks_random": settings.has_random_actions,
            "targets": "policy" in settings.columns,
            **{n: getattr(settings, n) for n in ("seed", "random_turns", "epsilon", "values")},
        }

    @property
    def games_a_shard(self) -> int:
        """A power of two that makes a few megabytes at most, and seconds of work."""

        def size(bot: Entrant) -> int:
            fast = {"quick": 32768, "greedy": 16384, "random": 4096}
            return 2 * _IN_FLIGHT if bot.is_policy else fast.get(str(bot.family), 64)

        bits = 20 if "policy" in self.settings.columns else 23
        return min(*map(size, self.bots), 1 << max(bits - self.settings.max_turns.bit_length(), 0))


def planned(
    seats: list[Entrant],
    starts: Sequence[Position],
    rules: Rules,
    *,
    seed: int,
    epsilon: float,
    random_turns: int = 0,
    values: bool = False,
    columns: str | Sequence[str] = (),
    in_flight: int | None = None,
) -> Plan:
    assert rules.max_turns
    players = starts[0].players
    seats = seats * players if len(seats) == 1 else seats
    if len(seats) != players:
        raise SettingError(f"give one bot, or one for each of {players} seats; not {len(seats)}")
    wanted = [columns] if isinstance(columns, str) else list(columns)
    for name in wanted:
        if name not in OPTIONAL_COLUMNS:
            raise SettingError(f"columns can be {', '.join(OPTIONAL_COLUMNS)}; not {name!r}")
    settings = Settings(
        start=starts[0],
        bots=tuple(bot.name for bot in seats),
        seed=checks.seed(seed),
        max_turns=rules.max_turns,
        random_turns=checks.whole(random_turns, "random_turns", 0, _native.MAX_TURNS),
        epsilon=checks.real(epsilon, "epsilon", 0, 1),
        values=checks.instance(values, bool, "values"),
        standoff=rules.standoff,
        columns=tuple(name for name in OPTIONAL_COLUMNS if name in wanted),
        starts=described(starts),
    )
    for bot in {bot.name: bot for bot in seats}.values():
        bot.check(starts, rules)
    width = _IN_FLIGHT if in_flight is None else in_flight
    plan = Plan(settings, starts, seats, checks.whole(width, "in_flight", 1, _native.MAX_BATCH))
    if in_flight is not None and not (plan.has_policy and plan.is_native):
        raise SettingError("in_flight needs a policy, with policies or built-in bots beside it")
    if "policy" in wanted and not plan.is_native:
        raise SettingError("the column policy needs built-in bots or policies in every seat")
    return plan

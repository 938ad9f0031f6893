"""From the keywords of a public function to `Rules`, once, at the edge."""

from typing import Any

from tactrics._native import GameState, Position, Rules
from tactrics._util.checks import instance
from tactrics.errors import SettingError

CARRIED = ("variant", "minority", "house")
"""The rules that a position carries in its text."""
_TURNS_A_SEAT = 100


def stated_rules(rules: Rules | None, **keywords: Any) -> dict[str, Any]:
    """What a caller has said of the rules, either whole or by keywords. None says nothing."""
    stated = {name: value for name, value in keywords.items() if value is not None}
    if rules is not None and stated:
        raise SettingError(f"with rules=, give {min(stated)} there too, as in rules.replace(...)")
    return stated if rules is None else instance(rules, Rules, "rules").as_dict()


def rules_from(start: Position, stated: dict[str, Any]) -> Rules:
    """The rules of a game from `start`, which must agree with those that are stated."""
    carried = Rules().on(start)
    rules = carried.replace(**stated) if stated else carried
    for name in CARRIED:
        if getattr(rules, name) != getattr(carried, name):
            raise SettingError(f"{name}={stated[name]!r} and the start position disagree")
    rules.begin(start)  # Some rules need each other.
    return rules


def capped(rules: Rules, players: int) -> Rules:
    """With the turn cap of a simulation, unless they have one."""
    return rules if rules.max_turns else rules.replace(max_turns=_TURNS_A_SEAT * players)


def wants_clock(value: object, game: GameState) -> bool:
    """Whether observations are to hold the standoff clock. None asks for it if there is one."""
    if value is None:
        return game.clock is not None
    if (wanted := instance(value, bool, "clock")) and game.clock is None:
        raise SettingError("clock=True needs a standoff rule, such as standoff='nearest:10'")
    return wanted

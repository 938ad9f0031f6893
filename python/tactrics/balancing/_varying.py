"""The mixes of rules that a search compares."""

from collections.abc import Iterable, Mapping
from itertools import product
from math import prod

from tactrics._util.checks import instance
from tactrics.errors import NotationError, SettingError
from tactrics.game import Rules

Vary = Mapping[str, Iterable[object]]
"""By a rule's name, the values to compare."""

_WHOLE_RULES = ("house", "variant", "minority", "standoff")
_MOST_MIXES = 10_000


def listed(vary: Vary) -> dict[str, list[str]]:
    found, names = {}, [*Rules().house_values, *_WHOLE_RULES]
    for name, given in instance(vary, Mapping, "vary").items():  # type: ignore[type-abstract]
        if (rule := str(name).strip().lower()) not in names:
            raise SettingError(f"vary takes {', '.join(names)}; not {name!r}")
        values = given.split(",") if isinstance(given, str) else given
        found[rule] = [str(value).strip().lower() for value in values]
    if not 0 < prod(map(len, found.values())) <= _MOST_MIXES:
        raise SettingError(f"vary must make from 1 to {_MOST_MIXES:,} mixes of rules")
    return found


def mixes(base: Rules, vary: dict[str, list[str]]) -> list[Rules]:
    """`base` with every combination of the values that can be played. Each value must be in one."""
    stated = {setting.partition("=")[0] for setting in base.house.split(",") if setting}
    if twice := vary.keys() & (stated | {"house"} if stated else stated):
        raise SettingError(f"{min(twice)} is both set and varied")
    found: dict[Rules, None] = {}
    played, causes = set[tuple[str, str]](), dict[tuple[str, str], Exception]()
    for values in product(*vary.values()):
        chosen = dict(zip(vary, values, strict=True))
        try:
            found[_mixed(base, chosen)] = None
            played.update(chosen.items())
        except (NotationError, SettingError) as error:
            causes.update(dict.fromkeys(chosen.items(), error))
    for (rule, value), cause in causes.items():
        if (rule, value) not in played:
            raise SettingError(f"no mix with {rule}={value[:24]} can be played: {cause}")
    return list(found)


def _mixed(base: Rules, chosen: dict[str, str]) -> Rules:
    whole = {rule: value for rule, value in chosen.items() if rule in _WHOLE_RULES}
    house = Rules(minority="action", house=whole["house"]) if "house" in whole else base
    settings = house.house_values | {r: value for r, value in chosen.items() if r not in whole}
    text = ",".join(f"{rule}={value}" for rule, value in settings.items())
    rules = base.replace(**whole | {"house": text})
    rules.begin(rules.start())
    return rules


def labels(field: list[Rules]) -> list[str]:
    """For each mix, what tells it from the others."""
    differing = [
        rule for rule in _WHOLE_RULES[1:] if len({getattr(mix, rule) for mix in field}) > 1
    ]
    parts = ([mix.house, *(f"{rule}={getattr(mix, rule)}" for rule in differing)] for mix in field)
    return [" ".join(filter(None, words)) or "rulebook" for words in parts]

"""Tags that plainly set a start or a rule, but not in our way. Ignoring one misreads the game."""

import re

_TOWERS = r"[a-s](?:[\s,]*[a-s]){0,5}"
_NUMBER = r"[+-]?\d+(?:\.\d+)?"
_STARTS = {
    r"[sx]?fen|epd|tps|(?:start|initial)(?:ing)?(?:fen|pos|position|board)": r".+",
    r"start|set ?up|board|pos": r".*/.*/.*/.*",
    r"starts|start(?:ing)?towers?|targets?(?:towers?)?": _TOWERS,
    r"start|set ?up": r"[a-s]{2}|[a-s](?:[\s,]+[a-s])+",
    r"preset": r"fair ?\d",
}
_RULES = {
    r"rules?|ruleset": r"(?!(?:standard|rulebook|crossing|default)$).+",
    r"goal|komi|handicap|controllers|riders|max(?:imum)?turns|turnlimit": _NUMBER,
    r"(?:num|numberof)players|playercount": r"[13-6]",
    r"majority|safe|(?:minority|standoff)(?:rule|mode)": r"(?!off$).+",
}
_HOUSE_RULES = {r"(?:house)?rules?": r".*\w ?= ?[\w-].*|tournament"}


def _is_in(table: dict[str, str], name: str, value: str) -> bool:
    name, value = re.sub(r"[\W_]", "", name.lower()), value.strip().lower()
    return any(re.fullmatch(n, name) and re.fullmatch(v, value[:200]) for n, v in table.items())


def refusal(name: str, value: str, has_position: bool, is_strict: bool) -> str | None:
    """Why a record cannot have this tag. The older formats are not strict."""
    if (is_strict or not has_position) and _is_in(_STARTS, name, value):
        return f'the tag {name} sets a start that we cannot read: write [Position "position text"]'
    if _is_in(_HOUSE_RULES, name, value) or (is_strict and _is_in(_RULES, name, value)):
        return (
            f"the tag {name} sets a rule that we do not know: the rules' tags are Players, "
            "Minority, Variant, House, Standoff and TurnCap, and a note can go in {braces}"
        )
    return None

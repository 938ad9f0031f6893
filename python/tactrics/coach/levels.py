"""The levels as opponents for people: how strong each is, and how it plays."""

from tactrics.bots import LEVELS
from tactrics.play.seats import HUMAN

_RUNGS = (600, 780, 1070, 1290, 1470, 1710, 1950, 2180, 2430, 2620, 2840, 3030)
RATINGS = {
    **{f"level{n}": rating for n, rating in enumerate(_RUNGS, 1)},
    **{"beginner": 410, "casual": 1110, "club": 1250, "strong": 1690, "expert": 2840},
}
"""From the matches in docs/strength.md, with `level1` set at 600. They are not chess ratings."""
LADDER = [name for name in LEVELS if name.startswith("level")]


_LEVELS = {
    "beginner": "races, and makes a random move now and then",
    "level1": "wanders towards home, and ignores you",
    "level2": "races carelessly, and ignores you",
    "level3": "races carelessly, and begins to notice you",
    "casual": "races well, one action at a time",
    "club": "races well, and plans its whole turn",
    "level4": "races well, and sometimes gets in your way",
    "level5": "blocks you, but misjudges positions",
    "strong": "looks at your reply, and judges by simple rules",
    "level6": "blocks and holds, with frequent slips",
    "level7": "judges well, but sees few of its turns",
    "level8": "judges well, and slips now and then",
    "level9": "seldom slips, but does not look at your reply",
    "level10": "glances at your replies",
    "level11": "checks your replies",
    "expert": "looks two whole turns ahead",
    "level12": "looks several turns ahead",
    "master": "the full engine, with half a second for a turn",
}


def seat_kind(who: str) -> str:
    if who == HUMAN:
        return "A person at this keyboard."
    rated = f", rated {RATINGS[who]}" if who in RATINGS else ""
    return f"{who}{rated}: {_LEVELS[who]}."


def next_level(level: str) -> str | None:
    """The weakest level of the ladder that is stronger, and after the last one `master`."""
    if level not in RATINGS:
        return None
    return next((name for name in LADDER if RATINGS[name] > RATINGS[level]), "master")

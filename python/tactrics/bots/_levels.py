"""The levels' ratings."""

from tactrics.bots._bot import LEVELS

_RUNGS = (600, 780, 1030, 1290, 1470, 1710, 1950, 2180, 2430, 2620, 2840, 3030)
RATINGS = {
    **{f"level{n}": rating for n, rating in enumerate(_RUNGS, 1)},
    **{"beginner": 410, "casual": 1110, "club": 1250, "strong": 1690, "expert": 2840},
}
"""From the matches in docs/strength.md, with `level1` set at 600. They are not chess ratings."""
LADDER = [name for name in LEVELS if name.startswith("level")]

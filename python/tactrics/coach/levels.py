"""The levels as opponents for people: how strong each is, and how it plays."""

from tactrics._util.language import marked, tr
from tactrics.bots import LADDER, RATINGS
from tactrics.play.seats import HUMAN

CHARACTERS = {
    "beginner": (marked("Chick"), marked("races, and makes a random move now and then")),
    "level1": (marked("Snail"), marked("wanders towards home, and ignores you")),
    "level2": (marked("Hedgehog"), marked("races carelessly, and ignores you")),
    "level3": (marked("Rabbit"), marked("races carelessly, and begins to notice you")),
    "casual": (marked("Pony"), marked("races well, one action at a time")),
    "club": (marked("Greyhound"), marked("races well, and plans its whole turn")),
    "level4": (marked("Squirrel"), marked("races well, and sometimes gets in your way")),
    "level5": (marked("Beaver"), marked("blocks you, but misjudges positions")),
    "strong": (marked("Boar"), marked("looks at your reply, and judges by simple rules")),
    "level6": (marked("Badger"), marked("blocks and holds, with frequent slips")),
    "level7": (marked("Otter"), marked("judges well, but sees few of its turns")),
    "level8": (marked("Fox"), marked("judges well, and slips now and then")),
    "level9": (marked("Lynx"), marked("seldom slips, but does not look at your reply")),
    "level10": (marked("Wolf"), marked("glances at your replies")),
    "level11": (marked("Raven"), marked("checks your replies")),
    "expert": (marked("Falcon"), marked("looks two whole turns ahead")),
    "level12": (marked("Owl"), marked("looks several turns ahead")),
    "master": (marked("Dragon"), marked("the full engine, with half a second for a turn")),
}
"""Each level's name as an opponent, and how it plays."""


def seat_kind(who: str) -> str:
    if who == HUMAN:
        return tr("A person at this keyboard.")
    name, manner = map(tr, CHARACTERS[who])
    return f"{name} ({who}{f', {RATINGS[who]}' if who in RATINGS else ''}): {manner}."


def next_level(level: str) -> str | None:
    """The weakest level of the ladder that is stronger, and after the last one `master`."""
    if level not in RATINGS:
        return None
    return next((name for name in LADDER if RATINGS[name] > RATINGS[level]), "master")

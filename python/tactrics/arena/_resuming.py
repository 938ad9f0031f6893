"""Reading back the games that a match has already played."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from tactrics._util.files import StrPath
from tactrics.arena._referee import BOTS, FINGERPRINTS, OPENING_ENDS, Played, Referee
from tactrics.arena._schedule import Fixture
from tactrics.bots import canonical
from tactrics.errors import DataError, NotationError
from tactrics.game import Game, Outcome, read_games
from tactrics.jobs.resuming import check_same_players

_UNMARKED_RELEASE = "0.1.0"
"""Its records have no number, cap, seed or release."""


def opened_at_random(path: StrPath | None) -> bool:
    """Whether the file is of a match that opened with random turns, which was once the default."""
    with suppress(NotationError):  # A damaged file is refused when all of it is read.
        for first in read_games(path) if path is not None and os.path.isfile(path) else ():
            return OPENING_ENDS in first.comments.values()
    return False


def stored_games(
    path: StrPath, referee: Referee, schedule: Iterator[Fixture], planned: int
) -> dict[int, Played]:
    """The file's games by their places in `schedule`. A file with any other game is refused."""
    found: dict[int, Played] = {}
    fixtures: list[Fixture] = []
    players = set[tuple[str, str]]()
    try:
        for place, game in enumerate(read_games(path) if os.path.exists(path) else ()):
            stated = game.tags.get("Game", "")
            number = int(stated) - 1 if stated.isdecimal() and len(stated) < 12 else place
            if number >= planned:
                raise DataError(f"{path} has more games than this match: ask for at least as many")
            fixtures += islice(schedule, max(number + 1 - len(fixtures), 0))
            cause = "its number is not its own" if number < 0 or number in found else None
            cause = cause or _difference(game, fixtures[number], referee)
            if cause or not (outcome := _outcome(game, fixtures[number])):
                raise DataError(
                    f"game {place + 1} in {path} is not of this match: "
                    f"{cause or 'it does not end where this match would end it'}; "
                    "name another file, or delete this one"
                )
            found[number] = Played.of(fixtures[number], game, outcome)
            release = game.tags.get("Release", _UNMARKED_RELEASE)
            players.add((release, game.tags.get(FINGERPRINTS, "null")))
        stored = [(release, json.loads(text)) for release, text in sorted(players)]
        check_same_players(path, stored, referee.fingerprints, len(found) < planned)
    except (NotationError, json.JSONDecodeError) as error:
        raise DataError(f"{error}; a match adds to its file, so mend it or name another") from None
    return found


def _difference(game: Game, fixture: Fixture, referee: Referee) -> str | None:
    opening, bots = fixture.opening, [referee.bots[bot] for bot in fixture.seats]
    names = json.loads(game.tags[BOTS]) if BOTS in game.tags else list(map(canonical, game.names))
    facts = {
        "bots": (names, [bot.name for bot in bots]),
        "standoff rule": (game.standoff, opening.standoff),
        "turn cap": (game.max_turns or opening.max_turns, opening.max_turns),
        "settings": (game.tags.get("Match", referee.description), referee.description),
        "start": (game.start, opening.start),
        "round": (game.tags.get("Round"), str(fixture.round + 1)),
    }
    for name, (theirs, ours) in facts.items():
        if theirs != ours:
            return f"it has the {name} {theirs}, not {ours}"
    length = next((place for place, text in game.comments.items() if text == OPENING_ENDS), 0)
    length = len(opening.actions) if "Match" in game.tags else length
    return "it has another opening" if game.actions[:length] != opening.actions else None


def _outcome(game: Game, fixture: Fixture) -> Outcome | None:
    """How the game ends under this match's turn cap, which an old record does not state."""
    if game.max_turns is not None:
        return game.outcome
    state = fixture.opening.first_state
    for action in game.actions:
        if state.outcome:
            return None
        state = state.play(action)
    return state.outcome or game.outcome

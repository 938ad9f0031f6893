"""What a finished game says, and what it offers next."""

import time
from functools import partial

from tactrics.coach.levels import next_level
from tactrics.coach.profile import level_of
from tactrics.play import wording
from tactrics.play.seats import Seat
from tactrics.play.session import Session
from tactrics.tui import phrases
from tactrics.tui.dialogs import Options, Result
from tactrics.tui.shell import Shell


def counted_result(app: Shell, session: Session) -> list[str]:
    """Adds the game to the person's progress, and says how that stands."""
    if not (level := level_of(session)):
        return []
    with app.remembering() as profile:
        before = profile.rating(now := time.time())
        is_rated = profile.count_game(session, now)
    app.complain_if_unsaved(session.save())
    (wins, losses, _), rating = profile.results.get(level, (0, 0, 0)), profile.rating(now)
    change = f"Rating {rating} ({rating.value - before.value:+.0f})"
    return [f"Against {level}: {wins} won, {losses} lost", change if is_rated else "Not rated"]


def result_of(app: Shell, session: Session, progress: list[str]) -> Result:
    options: Options = [
        ("Rematch", lambda: app.play(session.rematch())),
        ("Review the game", lambda: app.review(session.game.copy())),
        ("Save as…", app.action_save_as),
        ("Look at the board", lambda: None),
        ("Main menu", app.action_home),
    ]
    level = level_of(session)
    if level and session.game.winner in session.people and (harder := next_level(level)):
        options = [
            (f"Next level: {harder}", partial(_play_against, app, session, harder)),
            *options,
        ]
    return Result(phrases.headline(session), [wording.ending(session), *progress], options)


def _play_against(app: Shell, session: Session, level: str) -> None:
    seats = [Seat(level, level, seat.colour) if seat.is_bot else seat for seat in session.seats]
    app.play(Session(session.game.anew(), seats))

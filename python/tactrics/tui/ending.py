"""What a finished game says, and what it offers next."""

import time
from functools import partial

from tactrics._util.language import tr
from tactrics.coach.levels import next_level
from tactrics.coach.profile import level_of
from tactrics.play import wording
from tactrics.play.even import again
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
    change = tr(
        "Rating {rating} ({change})", rating=rating, change=f"{rating.value - before.value:+.0f}"
    )
    return [
        tr("Against {level}: {wins} won, {losses} lost", level=level, wins=wins, losses=losses),
        change if is_rated else tr("Not rated"),
    ]


def result_of(app: Shell, session: Session, progress: list[str]) -> Result:
    options: Options = [
        (tr("Rematch"), lambda: app.play(session.rematch())),
        (tr("Review the game"), lambda: app.review(session.game.copy())),
        (tr("Save as…"), app.action_save_as),
        (tr("Look at the board"), lambda: None),
        (tr("Main menu"), app.action_home),
    ]
    level = level_of(session)
    if level and session.game.winner in session.people and (harder := next_level(level)):
        options = [
            (tr("Next level: {level}", level=harder), partial(_play_against, app, session, harder)),
            *options,
        ]
    return Result(phrases.headline(session), [wording.ending(session), *progress], options)


def _play_against(app: Shell, session: Session, level: str) -> None:
    seats = [Seat(level, level, seat.colour) if seat.is_bot else seat for seat in session.seats]
    app.play(Session(again(session.game), seats))

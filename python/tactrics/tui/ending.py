"""What a finished game says, and what it offers next."""

import time
from functools import partial

from tactrics._util.language import tr
from tactrics.coach.profile import level_of
from tactrics.play import cast, wording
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
    wins, losses, _ = profile.results.get(level, (0, 0, 0))
    name = cast.name_of(level)
    return [
        tr("Against {name}: {wins} won, {losses} lost", name=name, wins=wins, losses=losses),
        profile.rating_change(before, now) if is_rated else tr("Not rated"),
    ]


def result_of(app: Shell, session: Session, progress: list[str]) -> Result:
    options: Options = [
        (tr("Rematch"), lambda: app.play(session.rematch())),
        (tr("Review the game"), lambda: app.review(session.record())),
        (tr("Save as…"), app.action_save_as),
        (tr("Look at the board"), lambda: None),
        (tr("Main menu"), app.action_home),
    ]
    if level := app.profile.opponent_after(session, time.time()):
        label = tr("Next opponent: {name}", name=cast.name_of(level))
        options = [(label, partial(_play_against, app, session, level)), *options]
    return Result(phrases.headline(session), [wording.ending(session), *progress], options)


def _play_against(app: Shell, session: Session, level: str) -> None:
    seats = [Seat(level, level, seat.colour) if seat.is_bot else seat for seat in session.seats]
    app.play(Session(again(session.game), seats))

"""What clients are told. It is all that a page needs to draw and play without knowing a rule."""

from collections.abc import Iterator
from typing import Any

import msgspec

from tactrics import _native
from tactrics._util.language import (
    ENGLISH,
    catalogue,
    entries,
    languages,
    name_of,
    spoken,
    tr,
    translator,
)
from tactrics.bots import LEVELS, RATINGS
from tactrics.coach.levels import CHARACTERS, seat_kind
from tactrics.coach.profile import rated_against
from tactrics.game import SEATS, TERMINATION, TOWERS, Action, Comment, Game, Position
from tactrics.play import wording
from tactrics.play.even import has_even_start
from tactrics.play.messages import AnswerDraw, AnswerStandIn
from tactrics.play.protocol import (
    VERSION,
    OfferView,
    OutcomeView,
    SeatView,
    State,
    Step,
    TableCommand,
    TimeView,
    Welcome,
)
from tactrics.play.refereed import LONGEST_NAME, STAND_IN, AnswerTakeBack
from tactrics.play.seats import COLOURS
from tactrics.play.session import Session
from tactrics.server import limits
from tactrics.server.sitting import Sitting

_LETTERS: dict[int | None, str] = {None: "."}
_LETTERS.update(enumerate(SEATS))


def texts(language: str) -> dict[str, list[str]]:
    """For each English text of the page, its forms in that language."""
    known = [] if language == ENGLISH else entries(language).translated_entries()
    return {
        entry.msgid: [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        for entry in known
        if any("/page/" in path for path, _ in entry.occurrences)
    }


def options(url: str, has_explorer: bool) -> dict[str, Any]:
    """The board's shape, the choices of a new table, and the page's texts."""
    shape = _native.geometry()
    towers = zip(TOWERS, shape["towers"], strict=True)
    return {
        "protocol": VERSION,
        "url": url,
        "cells": shape["cells"],
        "towers": {tower: {"at": at, "ring": Position.ring(tower)} for tower, at in towers},
        "colours": COLOURS,
        "colour_names": list(map(tr, COLOURS)),
        "start": preview(Game()),
        "levels": {level: seat_kind(level) for level in LEVELS},
        "opponents": [
            {"level": level, "name": tr(name), "manner": tr(manner), "rating": RATINGS.get(level)}
            for level, (name, manner) in CHARACTERS.items()
        ],
        "rules": {name: tr(text) for name, text in wording.RULES.items()},
        "language": spoken(),
        "languages": {language: name_of(language) for language in languages()},
        "texts": texts(spoken()),
        "plurals": list(
            map(getattr(catalogue(spoken()), "plural", lambda n: int(n != 1)), range(200))
        ),
        "has_explorer": has_explorer,
        "longest_name": LONGEST_NAME,
        "record_bytes": limits.RECORD_BYTES,
    }


def step(position: Position, action: Action | None = None, before: Position | None = None) -> Step:
    """A board, and the action that has led to it from `before`."""
    return Step(
        action=None if action is None else str(action),
        seat=before and before.mover,
        turn=before and before.turn,
        cells="".join(map(_LETTERS.__getitem__, position.cells)),
        riders=position.riders,
        pips=[_native.pips(position, seat) for seat in range(position.players)],
        controllers=position.controllers,
    )


def preview(game: Game) -> dict[str, Any]:
    start, text = game.start, wording.house_rules(game.rules)
    return {
        "step": step(start),
        "position": str(start),
        "targets": start.targets,
        "house_text": text,
    }


def steps(game: Game, first: int) -> Iterator[msgspec.Raw]:
    """Already encoded, for a table to keep. Step 0 is the start, and step k follows action k."""
    for k in range(first, game.action_count + 1):
        position = game.step(k)[0] if k < game.action_count else game.position
        before, action = game.step(k - 1) if k else (None, None)
        found = step(position, action, before)
        found.comment = Comment.parse(game.comments[k]).text if k in game.comments else None
        yield msgspec.Raw(msgspec.json.encode(found))


def welcome(sitting: Sitting, seat: int | None) -> Welcome:
    game, clock = sitting.session.game, sitting.clock
    start, rules = game.start, game.rules.as_dict()
    return Welcome(
        seat,
        str(start),
        start.targets,
        clock=clock,
        is_record=sitting.is_record,
        house_text=wording.house_rules(game.rules),
        even_start=has_even_start(game),
        **rules,
    )


def state(
    sitting: Sitting,
    present: list[int | None],
    is_stopped: bool,
    first: int,
    all_steps: list[msgspec.Raw],
    notice: str,
) -> State:
    """How the table stands, with its steps from `first` on. `present` has each guest's seat."""
    session = sitting.session
    game, position, outcome = session.game, session.position, session.outcome
    clocks, offer, said = session.clocks, session.offer, game.tags.get(TERMINATION, "")
    goes_on = outcome is None and not sitting.is_record
    leaving = session.leaving
    may_act = goes_on and not (session.unconfirmed or leaving)
    asked = offer and OfferView(*offer, session.undecided)
    return State(
        first=first,
        steps=all_steps[first:],
        seats=[
            SeatView(
                seat.who,
                seat.name,
                seat.colour,
                index in present or seat.is_bot,
                commands,
                index in sitting.open,
            )
            for index, (seat, commands) in enumerate(
                zip(session.seats, sitting.commands, strict=True)
            )
        ],
        watchers=present.count(None),
        in_hand=session.seat_in_hand if goes_on else None,
        turn=position.turn - session.unconfirmed,
        drafted=session.drafted,
        actions_left=position.actions_left if may_act else 0,
        unconfirmed=session.unconfirmed,
        legal=legal(position) if may_act else {},
        standoff=wording.clock(game).strip(),
        time=TimeView(*clocks.read(), None if is_stopped else clocks.ticking) if clocks else None,
        offer=OfferView(STAND_IN, leaving.seat, leaving.undecided) if leaving else asked,
        outcome=outcome
        and OutcomeView(
            outcome.winner,
            outcome.reason,
            said,
            wording.ending(session),
            game.loser,
            rated_against(session),
        ),
        rematch=sitting.rematch,
        next=sitting.next,
        notice=notice,
        resigning=wording.resigning(session, session.people[0]) if session.people else "",
        why=whys(position) if may_act else {},
    )


def whys(position: Position) -> dict[str, str]:
    translate = translator()
    return {tower: position.why(tower, translate) for tower in TOWERS}


def legal(position: Position) -> dict[str, int]:
    return {str(action): position.cost(action) for action in position.legal_actions()}


def notice(session: Session, seat: int, command: TableCommand) -> str:
    """What the others are told of a command, if the state does not show it."""
    if isinstance(command, AnswerDraw) and not command.accept:
        return tr("{name} declines the draw.", name=session.called(seat))
    if isinstance(command, AnswerTakeBack) and not command.accept:
        return tr("{name} declines the take-back.", name=session.called(seat))
    if isinstance(command, AnswerStandIn) and not (session.leaving or session.is_over):
        return tr("The computer has taken the seat, and the game goes on.")
    return ""


def summary(sitting: Sitting) -> dict[str, Any]:
    session = sitting.session
    goes_on, outcome = not (session.is_over or sitting.is_record), session.outcome
    return {
        "names": [seat.label for seat in session.seats],
        "in_hand": session.seat_in_hand if goes_on else None,
        "winner": outcome and outcome.winner,
        "ending": wording.ending(session),
    }

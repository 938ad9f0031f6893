"""What clients are told. It is all that a page needs to draw and play without knowing a rule."""

from collections.abc import Iterator
from typing import Any

import msgspec

from tactrics import _native
from tactrics.bots import LEVELS
from tactrics.coach.levels import seat_kind
from tactrics.game import SEATS, TERMINATION, TOWERS, Action, Game, Position
from tactrics.play import wording
from tactrics.play.protocol import (
    VERSION,
    OfferView,
    OutcomeView,
    SeatView,
    State,
    Step,
    TimeView,
    Welcome,
)
from tactrics.play.refereed import LONGEST_NAME
from tactrics.play.seats import COLOURS
from tactrics.server import limits
from tactrics.server.sitting import Sitting

_LETTERS: dict[int | None, str] = {None: "."}
_LETTERS.update(enumerate(SEATS))


def options(url: str) -> dict[str, Any]:
    """The board's shape, and the choices of a new table."""
    shape = _native.geometry()
    towers = zip(TOWERS, shape["towers"], strict=True)
    return {
        "protocol": VERSION,
        "url": url,
        "cells": shape["cells"],
        "towers": {tower: {"at": at, "ring": Position.ring(tower)} for tower, at in towers},
        "colours": COLOURS,
        "levels": {level: seat_kind(level) for level in LEVELS},
        "rules": wording.RULES,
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
    return {"step": step(start), "targets": start.targets, "house_text": text}


def steps(game: Game, first: int) -> Iterator[msgspec.Raw]:
    """Already encoded, for a table to keep. Step 0 is the start, and step k follows action k."""
    for k in range(first, game.action_count + 1):
        position = game.step(k)[0] if k < game.action_count else game.position
        before, action = game.step(k - 1) if k else (None, None)
        found = step(position, action, before)
        found.comment = game.comments.get(k)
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
    may_act = goes_on and not session.unconfirmed
    return State(
        first=first,
        steps=all_steps[first:],
        seats=[
            SeatView(seat.who, seat.name, seat.colour, index in present or seat.is_bot, commands)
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
        legal={str(a): position.cost(a) for a in position.legal_actions()} if may_act else {},
        standoff=wording.clock(game).strip(),
        time=TimeView(*clocks.read(), None if is_stopped else clocks.ticking) if clocks else None,
        offer=offer and OfferView(*offer, session.undecided),
        outcome=outcome
        and OutcomeView(outcome.winner, outcome.reason, said, wording.ending(session), game.loser),
        rematch=sitting.rematch,
        next=sitting.next,
        notice=notice,
        why={tower: position.why(tower) for tower in TOWERS} if may_act else {},
    )

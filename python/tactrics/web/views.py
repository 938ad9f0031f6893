"""What clients are told. It is all that a page needs to draw and play without knowing a rule."""

from collections.abc import Iterator

import msgspec

from tactrics import _native
from tactrics._checks import SEATS, TOWERS
from tactrics._native import Action, Position
from tactrics._records.termination import TERMINATION
from tactrics._remote.protocol import VERSION, Message
from tactrics.bots import LEVELS
from tactrics.game import Game
from tactrics.session import _wording
from tactrics.session._refereed import LONGEST_NAME
from tactrics.session._seats import COLOURS
from tactrics.web import limits
from tactrics.web.sitting import Sitting

_LETTERS: dict[int | None, str] = {None: "."}
_LETTERS.update(enumerate(SEATS))


def options(url: str) -> Message:
    """The board's shape, and the choices of a new table."""
    shape = _native.geometry()
    towers = zip(TOWERS, shape["towers"], strict=True)
    return {
        "protocol": VERSION,
        "url": url,
        "cells": shape["cells"],
        "towers": {tower: {"at": at, "ring": Position.ring(tower)} for tower, at in towers},
        "colours": COLOURS,
        "levels": {level: _wording.seat_kind(level) for level in LEVELS},
        "rules": _wording.RULES,
        "longest_name": LONGEST_NAME,
        "record_bytes": limits.RECORD_BYTES,
    }


def step(
    position: Position, action: Action | None = None, before: Position | None = None
) -> Message:
    """A board, and the action that has led to it from `before`."""
    return {
        "action": None if action is None else str(action),
        "seat": before and before.mover,
        "turn": before and before.turn,
        "cells": "".join(map(_LETTERS.__getitem__, position.cells)),
        "riders": position.riders,
        "pips": [_native.pips(position, seat) for seat in range(position.players)],
        "controllers": position.controllers,
    }


def steps(game: Game, first: int) -> Iterator[msgspec.Raw]:
    """Already encoded, for a table to keep. Step 0 is the start, and step k follows action k."""
    states, actions = game._states, game._actions
    for k in range(first, len(states)):
        led = (actions[k - 1], states[k - 1].position) if k else ()
        comment = {"comment": game.comments[k]} if k in game.comments else {}
        yield msgspec.Raw(msgspec.json.encode(step(states[k].position, *led) | comment))


def welcome(sitting: Sitting, seat: int | None) -> Message:
    game = sitting.session.game
    return {
        "type": "welcome",
        "seat": seat,
        "start": str(game.start),
        "targets": game.start.targets,
        "variant": game.start.variant,
        "minority": game.start.minority,
        "standoff": game.standoff,
        "max_turns": game.max_turns,
        "clock": sitting.clock,
        "is_record": sitting.is_record,
    }


def state(sitting: Sitting, present: list[int | None], is_stopped: bool) -> Message:
    """How the table stands, but for its steps. `present` has each guest's seat."""
    session = sitting.session
    game, position, outcome = session.game, session.position, session.outcome
    clocks, offer = session.clocks, session.offer
    goes_on = outcome is None and not sitting.is_record
    may_act = goes_on and not session.unconfirmed
    return {
        "type": "state",
        "seats": [
            {
                "who": seat.who,
                "name": seat.name,
                "colour": seat.colour,
                "present": index in present or seat.is_bot,
                "commands": sitting.commands[index],
            }
            for index, seat in enumerate(session.seats)
        ],
        "watchers": present.count(None),
        "in_hand": session.seat_in_hand if goes_on else None,
        "turn": position.turn - session.unconfirmed,
        "drafted": session.drafted,
        "actions_left": position.actions_left if may_act else 0,
        "unconfirmed": session.unconfirmed,
        "legal": {str(a): position.cost(a) for a in position.legal_actions()} if may_act else {},
        "standoff": _wording.clock(game).strip(),
        "time": clocks
        and clocks.read()._asdict() | {"ticking": None if is_stopped else clocks.ticking},
        "offer": offer and offer._asdict() | {"undecided": session.undecided},
        "outcome": outcome
        and {
            "winner": outcome.winner,
            "reason": outcome.reason,
            "loser": game.loser,
            "termination": game.tags.get(TERMINATION, ""),
            "text": _wording.ending(session),
        },
        "rematch": sitting.rematch,
        "next": sitting.next,
    }

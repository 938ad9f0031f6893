"""What clients are told. It is all that a page needs to draw and play without knowing a rule."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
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
from tactrics.coach.profile import rated_against
from tactrics.coach.rating import Rating
from tactrics.game import SEATS, TERMINATION, TOWERS, Action, Comment, Game, Position
from tactrics.play import cast, endings, wording
from tactrics.play.even import QUICK_GAME, has_even_start
from tactrics.play.messages import AnswerDraw, AnswerStandIn
from tactrics.play.protocol import (
    VERSION,
    OfferView,
    OutcomeView,
    SeatView,
    StallView,
    State,
    Step,
    TableCommand,
    TimeView,
    Welcome,
)
from tactrics.play.refereed import LONGEST_NAME, STAND_IN, AnswerTakeBack, RefereedSession
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import COLOURS, HOSTED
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


def options(url: str, has_explorer: bool, hosted: Iterable[str]) -> dict[str, Any]:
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
        "levels": {level: cast.described(level) for level in LEVELS},
        "opponents": [
            {"level": level, "name": tr(name), "manner": tr(manner), "rating": RATINGS.get(level)}
            for level, (name, manner) in cast.CAST.items()
        ],
        "hosted": [{"level": who, "name": who.removeprefix(HOSTED)} for who in hosted],
        "first_opponent": Rating().level,
        "quick_game": QUICK_GAME.as_dict() | {"even_start": True},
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


def portrait(level: str) -> str:
    """An opponent's picture, as SVG."""
    paints, rows = cast.portraits()[level]
    paths = []
    for letter, paint in paints.items():
        dots = ((x, y) for y, row in enumerate(rows) for x, dot in enumerate(row) if dot == letter)
        squares = "".join(f"M{x} {y}h1v1h-1z" for x, y in dots)
        paths.append(f'<path fill="{paint}" d="{squares}"/>')
    box = f'viewBox="-1 -1 {len(rows) + 2} {len(rows) + 2}" shape-rendering="crispEdges"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(paths)}</svg>'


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


def line(start: Position, actions: Sequence[Action]) -> list[Step]:
    """The step after each of the actions."""
    boards = list(accumulate(actions, Position.play, initial=start))
    return list(map(step, boards[1:], actions, boards))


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
        rules_text=wording.rules_of(game, clock),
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
    """How the table stands, with its steps from `first` on. `present` has the seat of each guest
    and of each bot that is here."""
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
                index in present or (sitting.is_shared and not seat.is_bot),
                commands,
                index in sitting.open,
                seat.label if seat.is_bot or seat.name == seat.colour.title() else seat.name,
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
        resigning=_resigning(session),
        why=whys(position) if may_act else {},
        stall=_stall(session) if goes_on else None,
        acting=session.awaited_person if sitting.is_shared else None,
    )


def _resigning(session: RefereedSession) -> str:
    if not session.people:
        return ""
    return wording.resigning(session, session.people[0], session.has_stand_in)


def _stall(session: SeatedGame) -> StallView | None:
    if not endings.can_end_stall(session):
        return None
    return StallView(wording.stall(session), wording.by_nearest(session))


def whys(position: Position) -> dict[str, str]:
    translate = translator()
    return {tower: position.why(tower, translate) for tower in TOWERS}


def legal(position: Position) -> dict[str, int]:
    return {str(action): position.cost(action) for action in position.legal_actions()}


def notice(session: SeatedGame, seat: int, command: TableCommand) -> str:
    """What the others are told of a command, if the state does not show it."""
    if isinstance(command, AnswerDraw) and not command.accept:
        return tr("{name} declines the draw.", name=session.called(seat))
    if isinstance(command, AnswerTakeBack) and not command.accept:
        return tr("{name} declines the take-back.", name=session.called(seat))
    if isinstance(command, AnswerStandIn) and not (session.leaving or session.is_over):
        return tr("The computer has taken the seat, and the game goes on.")
    return ""


def _host(session: SeatedGame) -> str | None:
    """The first person's name, unless that is only the seat's colour."""
    seat = session.seats[session.people[0]] if session.people else None
    return seat.name if seat and seat.name != seat.colour.title() else None


def summary(sitting: Sitting) -> dict[str, Any]:
    session = sitting.session
    goes_on, outcome = not (session.is_over or sitting.is_record), session.outcome
    clocks, time_left = session.clocks, None
    if clocks and clocks.each_turn and clocks.ticking is not None:
        time_left = wording.duration(clocks.read().seconds[clocks.ticking])
    return {
        "rules": wording.rules_of(session.game, sitting.clock),
        "host": _host(session),
        "time_left": time_left,
        "is_shared": sitting.is_shared,
        "names": [seat.label for seat in session.seats],
        "in_hand": session.seat_in_hand if goes_on else None,
        "winner": outcome and outcome.winner,
        "ending": wording.ending(session),
    }

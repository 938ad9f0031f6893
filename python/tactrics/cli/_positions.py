"""Commands about one position or record: `show`, `analyse`, `solve` and `perft`."""

import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable
from itertools import chain, starmap
from typing import Any

from tactrics import _native, analysis
from tactrics._util.files import check_not_a_shard, check_writable
from tactrics._util.text import counted, printable
from tactrics.bots import BotSpec
from tactrics.cli._output import emit, warn_if_debug
from tactrics.cli._setups import game_of, records_of, start_of
from tactrics.errors import SettingError
from tactrics.game import SEATS, Game, Reason, write_games

_LINES = 3
_LEVEL = 0.05
"""So near to an even share, nobody is ahead."""
_JUDGED = "The lead is a seat's chance if a standstill went to the seat that came nearest to home."
_HELD = "only a draw by holding: each seat has a held router, and needs another to let go"


def _game_of(options: Namespace) -> Game:
    return game_of(options, start_of(options, options.source))


def _ending(game: Game) -> dict[str, Any]:
    reason = game.outcome.reason.value if game.outcome else None
    drawn = bool(game.outcome and game.outcome.is_draw)
    return {"winner": game.winner, "drawn": drawn, "reason": reason}


def _emit_games(options: Namespace, results: Iterable[tuple[dict[str, Any], str]]) -> None:
    """Prints as the file is read, so that its size does not matter."""
    for number, (data, text) in enumerate(results):
        if options.json:
            print(", " if number else '{"games": [', json.dumps(data), sep="", end="")
        else:
            print("\n" * (number > 0) + text)
    print("]}\n" if options.json else "", end="")


def _title(number: int, game: Game) -> str:
    result = "no result"
    if outcome := game.outcome:
        result = "drawn" if outcome.is_draw else "unfinished"
        result = result if outcome.winner is None else f"won by {SEATS[outcome.winner]}"
        result += f" ({outcome.reason})" * (outcome.reason != Reason.HOME)
    actions = counted(len(game.actions), "action")
    return printable(f"Game {number}: {' v '.join(game.names)}, {actions}, {result}")


def _clock(game: Game) -> str:
    if game.clock is None:
        return ""
    records = ", ".join(f"{seat} {pips}" for seat, pips in zip(SEATS, game.records, strict=False))
    left = counted(game.clock, "turn")
    return f"Standoff rule {game.standoff}: {left} on the clock; records in pips {records}\n"


def show(options: Namespace) -> None:
    def shown(number: int, game: Game) -> tuple[dict[str, Any], str]:
        position, actions = game.position, list(map(str, game.actions))
        data = {"position": str(position), "start": str(game.start), "actions": actions}
        notes = {
            **_ending(game),
            "standoff": game.standoff,
            "pips": [_native.pips(position, seat) for seat in range(position.players)],
            "records": game.records,
            "stalled": game.stalled,
            "clock": game.clock,
            "names": game.names,
            "tags": game.tags,
            "comments": game.comments,
        }
        title = f"{_title(number, game)}\n" if games else ""
        return data | notes, f"{title}{position.diagram()}\n{_clock(game)}{position}"

    games = records_of(options)
    start = None if games else start_of(options, options.source)
    if start and "komi" in start.house and options.standoff is None:
        # It makes no game without a standoff rule, but it can be looked at.
        data: dict[str, Any] = {
            "position": str(start),
            "start": str(start),
            "actions": [],
            "winner": start.winner,
        }
        _emit_games(options, [(data, f"{start.diagram()}\n{start}")])
        return
    _emit_games(options, starmap(shown, games or [(1, _game_of(options))]))


def _ahead(seat: int, lead: float, players: int) -> str:
    """Who leads. The search knows only the mover's chance, which between two says it all."""
    if abs(lead * players - 1) < 2 * _LEVEL:
        return "level"
    if players == 2 and lead < 0.5:
        seat, lead = 1 - seat, 1 - lead
    return f"{SEATS[seat]} {'ahead' if lead * players >= 1 else 'behind'}, {lead:.0%}"


def _say_how_it_judges(game: Game, bot: str) -> None:
    spec, house = BotSpec(bot), game.start.house
    if not (_native.has_network(game.start) or spec.option("net") or spec.option("eval")):
        print(
            f"tactrics: no shipped network was trained under {house}, so the chances are rough; "
            f"tactrics train --house {house} makes one",
            file=sys.stderr,
        )


def _reviewed(
    number: int, game: Game, bot: str, annotated: list[Game] | None
) -> tuple[dict[str, Any], str]:
    _say_how_it_judges(game, bot)
    review, lines = analysis.review(game, bot), [_title(number, game)]
    turns = review.turns
    if annotated is not None:
        annotated.append(review.annotated())
    lines.append(f"Turn  {'Played':16}{'Lead':16}Loss")
    for turn in turns:
        played, best = (" ".join(map(str, line.turns[0])) for line in (turn.played, turn.best))
        notes = [f"{turn.verdict}; better is {best}"] * bool(turn.verdict) + ["held"] * turn.is_held
        lead = _ahead(turn.seat, turn.played.lead, turn.players)
        row = f"{turn.turn:4}  {SEATS[turn.seat]} {played:13} {lead:15} {turn.loss:4.0%}"
        lines.append(f"{row}  {'; '.join(notes)}".rstrip())
    place = analysis.turning_point(turns)
    point = None if place is None else turns[place]
    lines.append(
        f"The game turned in turn {point.turn}, where {SEATS[point.seat]} gave away "
        f"{100 * point.loss:.0f} points."
        if point
        else "No single turn decided this game."
    )
    lines += [_JUDGED] * (analysis.as_judged(game) is not game)
    lines += [f'"Held" marks what is {_HELD}.'] * any(turn.is_held for turn in turns)
    data = {"turns": [turn.as_dict() for turn in turns], "turning_point": point and point.turn}
    return {"names": game.names, **_ending(game), **data}, "\n".join(lines)


def _check_out(options: Namespace) -> None:
    check_not_a_shard(options.out)
    check_writable(options.out)
    is_source = options.source and os.path.realpath(options.source) == os.path.realpath(options.out)
    if is_source and options.game is not None:
        raise SettingError("--out with --game would drop the file's other games: name another file")


def _with_lines(game: Game, found: analysis.Analysis) -> Game:
    """The best line is the main one."""
    for line in found.lines:
        game.root.add_variation(line.turns[0], f"lead {line.lead:.0%}").add_variation(
            [*chain(*line.turns[1:])]
        )
    return game


def analyse(options: Namespace) -> None:
    if options.out:
        _check_out(options)
    if games := records_of(options):
        if options.lines is not None:
            raise SettingError("--lines is for a position: a review gives the one best turn")
        bot = analysis.REVIEW_BOT if options.bot is None else options.bot
        annotated: list[Game] | None = [] if options.out else None
        _emit_games(options, (_reviewed(number, game, bot, annotated) for number, game in games))
        if annotated:
            write_games(options.out, annotated)
        return
    game, count = _game_of(options), _LINES if options.lines is None else options.lines
    position = game.position
    bot = analysis.ANALYSIS_BOT if options.bot is None else options.bot
    analysed = analysis.analyse(game, bot, lines=count)
    found = analysed.as_dict()
    if options.out:
        _with_lines(game.copy(), analysed).save(options.out)
    _say_how_it_judges(game, bot)
    lines = [position.diagram(), f"Depth {found['depth']} turns, {found['nodes']:,} boards"]
    lines.append(f"{'Lead':16}Score  Win Draw Loss")
    for line in found["lines"]:
        turns = (f"{turn}. {actions}" for turn, actions in enumerate(line["turns"], position.turn))
        chances = " ".join(f"{line[name]:4.0%}" for name in ("chance", "win", "draw", "loss"))
        lead = _ahead(position.mover, line["lead"], position.players)
        lines.append(f"{lead:16} {chances}  {'  '.join(turns)}")
    lines.append(f"The score and the chances are {SEATS[position.mover]}'s.")
    lines += [_JUDGED] * (analysis.as_judged(game) is not game)
    if found["is_held"]:
        lines.append(f"This position is {_HELD}.")
    elif found["lines"][0]["draw"] > 0.9:
        lines.append("The search expects a draw, because it expects the seats to hold each other.")
    lines += [f"Proved: {analysed.proof}"] * bool(analysed.proof)
    emit(options, found, "\n".join(lines))


def solve(options: Namespace) -> None:
    position = start_of(options, options.source, players=1)
    actions = list(map(str, _native.solve(position)))
    emit(
        options,
        {"position": str(position), "actions": actions, "length": len(actions)},
        " ".join(actions),
    )


def perft(options: Namespace) -> None:
    warn_if_debug()
    position, clock = start_of(options, options.source), time.perf_counter()
    count = _native.perft(position, options.depth)
    data = {"position": str(position), "depth": options.depth, "count": count}
    emit(options, data | {"seconds": time.perf_counter() - clock}, str(count))

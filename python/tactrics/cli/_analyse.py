"""`analyse`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tactrics import analysis
from tactrics._util.files import check_not_a_shard, check_writable
from tactrics._util.tables import TABLE_SUFFIXES, write_table
from tactrics._util.text import counted
from tactrics.cli._games import Shown, emit_games, ending_of, title_of
from tactrics.cli._output import emit, progress_bar
from tactrics.cli._setups import check_no_setup, game_of, records_of, start_of
from tactrics.errors import SettingError
from tactrics.game import SEATS, Game, write_games

_LINES = 3
_LEVEL = 0.05
"""So near to an even share, nobody is ahead."""
_JUDGED = "The lead is a seat's chance if a standstill went to the seat that came nearest to home."
_HELD = "only a draw by holding: each seat has a held router, and needs another to let go"


def _ahead(seat: int, lead: float, players: int) -> str:
    """Who leads. The search knows only the mover's chance, which between two says it all."""
    if abs(lead * players - 1) < 2 * _LEVEL:
        return "level"
    if players == 2 and lead < 0.5:
        seat, lead = 1 - seat, 1 - lead
    return f"{SEATS[seat]} {'ahead' if lead * players >= 1 else 'behind'}, {lead:.0%}"


def _reviewed(number: int, game: Game, review: analysis.Review) -> Shown:
    turns, lines = review.turns, [title_of(number, game)]
    lines.append(f"Turn  {'Played':16}{'Lead':16}Loss")
    for turn in turns:
        played, best = (" ".join(map(str, line.turns[0])) for line in (turn.played, turn.best))
        notes = [f"{turn.verdict}; better is {best}"] if turn.verdict else []
        if turn.is_held:
            notes.append("held")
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
    if analysis.as_judged(game) is not game:
        lines.append(_JUDGED)
    if any(turn.is_held for turn in turns):
        lines.append(f'"Held" marks what is {_HELD}.')
    data = {"turns": [turn.as_dict() for turn in turns], "turning_point": point and point.turn}
    return {"names": game.names, **ending_of(game), **data}, "\n".join(lines)


def _with_lines(game: Game, found: analysis.Analysis) -> Game:
    """The best line is the main one."""
    for line in found.lines:
        game.root.add_variation(line.turns[0], f"lead {line.lead:.0%}").add_variation(
            [*chain(*line.turns[1:])]
        )
    return game


def _position(options: Namespace) -> None:
    game, count = (
        game_of(options, start_of(options, options.source)),
        _LINES if options.lines is None else options.lines,
    )
    position = game.position
    bot = analysis.ANALYSIS_BOT if options.bot is None else options.bot
    analysed = analysis.analyse(game, bot, lines=count)
    found = analysed.as_dict()
    if options.out:
        _with_lines(game.copy(), analysed).save(options.out)
    lines = [position.diagram(), f"Depth {found['depth']} turns, {found['nodes']:,} boards"]
    lines.append(f"{'Lead':16}Score  Win Draw Loss")
    for line in found["lines"]:
        turns = (f"{turn}. {actions}" for turn, actions in enumerate(line["turns"], position.turn))
        chances = " ".join(f"{line[name]:4.0%}" for name in ("chance", "win", "draw", "loss"))
        lead = _ahead(position.mover, line["lead"], position.players)
        lines.append(f"{lead:16} {chances}  {'  '.join(turns)}")
    lines.append(f"The score and the chances are {SEATS[position.mover]}'s.")
    if analysis.as_judged(game) is not game:
        lines.append(_JUDGED)
    if found["is_held"]:
        lines.append(f"This position is {_HELD}.")
    elif found["lines"][0]["draw"] > 0.9:
        lines.append("The search expects a draw, because it expects the seats to hold each other.")
    if analysed.proof:
        lines.append(f"Proved: {analysed.proof}")
    emit(options, found, "\n".join(lines))


def _check_out(options: Namespace) -> None:
    check_not_a_shard(options.out)
    check_writable(options.out)
    is_source = options.source and os.path.realpath(options.source) == os.path.realpath(options.out)
    if is_source and options.game is not None:
        raise SettingError("--out with --game would drop the file's other games: name another file")


def _check_table(path: str) -> None:
    if Path(path).suffix.lower() not in TABLE_SUFFIXES:
        raise SettingError(f"the name of --table ends in {' or '.join(TABLE_SUFFIXES)}")
    if path.lower().endswith(".parquet") and any(
        Path(path).resolve().parent.glob("games-*.parquet")
    ):
        raise SettingError(f"{path} would lie among self-play data: choose another folder")
    check_writable(path)
    analysis.Reviews(0, []).to_arrow()  # A missing extra shows now, and not after the work.


def _summary(options: Namespace, reviews: analysis.Reviews) -> Shown:
    if options.table:
        write_table(options.table, reviews.to_arrow())
    heading = f"{counted(len(reviews.turns), 'turn')} in {counted(reviews.games, 'game')}"
    return {"summary": [one.as_dict() for one in reviews.summary]}, f"{heading}\n{reviews}"


def _record(options: Namespace, games: Iterator[tuple[int, Game]], bot: str) -> None:
    annotated, rows, numbers = list[Game](), list[analysis.TurnRow](), list[int]()

    def shown(number: int, game: Game) -> Shown:
        review = analysis.review(game, bot)
        numbers.append(number)
        rows.extend(analysis.rows_of(number, game, review))
        if options.out:
            annotated.append(review.annotated())
        return _reviewed(number, game, review)

    def closing() -> Shown:
        if options.out:
            write_games(options.out, annotated)
        data, text = _summary(options, analysis.Reviews(len(numbers), rows))
        return data, text if len(numbers) > 1 else ""

    emit_games(options, (shown(number, game) for number, game in games), closing)


def _run(options: Namespace, bot: str) -> None:
    from tactrics.selfplay import Dataset

    check_no_setup(options, "a run")
    if options.out:
        raise SettingError("--out writes one game of a run: add --game N, or give --table FILE")
    data = Dataset(options.source)
    with progress_bar() as show:
        reviews = analysis.review(data, bot, progress=lambda done: show(done, len(data)))
    found, text = _summary(options, reviews)
    emit(options, {"reviewed": reviews.games, **found}, text)


def analyse(options: Namespace) -> None:
    if options.out:
        _check_out(options)
    if options.table:
        _check_table(options.table)
    source, bot = options.source or "", analysis.REVIEW_BOT if options.bot is None else options.bot
    is_run = options.game is None and (os.path.isdir(source) or "://" in source)
    games = None if is_run else records_of(options)
    if (is_run or games) and options.lines is not None:
        raise SettingError("--lines is for a position: a review gives the one best turn")
    if is_run:
        _run(options, bot)
    elif games:
        _record(options, games, bot)
    elif options.table:
        raise SettingError("--table holds the turns of games, and this is a position")
    else:
        _position(options)

"""`play`."""

import gc
import random
import sys
from argparse import Namespace
from pathlib import Path

from tactrics import _native
from tactrics._util import checks
from tactrics.cli._curtain import curtain
from tactrics.cli._setups import SETUP_FLAGS, chosen_game, game_of, start_of
from tactrics.coach.puzzles import PARS
from tactrics.errors import SettingError
from tactrics.game import Game, Position, checked_start, position_in, start_towers
from tactrics.play.even import from_an_even_start
from tactrics.play.seats import in_order_of_play, make_seats, seats_of
from tactrics.play.session import Session
from tactrics.play.storage import listed_games
from tactrics.play.study import Study

_GAME_FLAGS = (
    *SETUP_FLAGS,
    "position",
    "max_turns",
    "standoff",
    "seats",
    "names",
    "colours",
    "first",
    "puzzle",
)


def _session(options: Namespace) -> Session:
    columns = [options.seats or (), options.names or (), options.colours or ()]
    if options.puzzle is not None:
        if any(getattr(options, name) is not None for name in (*SETUP_FLAGS, "position")):
            raise SettingError("--puzzle makes its own set-up")
        par = checks.whole(options.puzzle, "--puzzle", PARS[0], PARS[-1])
        start = _native.puzzle(par, random.getrandbits(64))
    else:
        start = checked_start(start_of(options, players=max(map(len, columns)) or 2))
    seats = make_seats(start.players, *columns)
    if options.first is not None or options.anticlockwise:
        if options.position is not None or options.puzzle is not None:
            raise SettingError("--first and --anticlockwise reorder start towers, not a position")
        number = 1 if options.first is None else options.first
        first = checks.whole(number, "--first", 1, start.players) - 1
        start = Position.start(
            start.players,
            start.minority,
            starts=start_towers(start),
            targets=start.targets,
            variant=start.variant,
            house=start.house,
            first=first,
            clockwise=not options.anticlockwise,
        )
        seats = in_order_of_play(seats, first, not options.anticlockwise)
    game = game_of(options, start)
    return Session(from_an_even_start(game) if options.even_start else game, seats)


def _reseated(game: Game, whos: list[str]) -> Session:
    """A seat keeps its colour, and a person's seat its name."""
    if game.outcome:
        raise SettingError("--seats has no effect on a game that is over")
    before = seats_of(game)
    names = ["" if seat.is_bot else seat.name for seat in before]
    return Session(game, make_seats(len(before), whos, names, [seat.colour for seat in before]))


def play(options: Namespace) -> None:
    if (
        options.file is not None
        and options.position is None
        and options.game is None
        and position_in(options.file)
    ):
        options.file, options.position = None, options.file
    given = {name for name in _GAME_FLAGS if getattr(options, name) is not None}
    given |= {name for name in ("anticlockwise", "even_start") if getattr(options, name)}
    games = None
    session: Session | Study | None = None
    if options.file is None and options.game is not None:
        raise SettingError("--game chooses among the games of a record or a run")
    if options.study and given & {"seats", "puzzle"}:
        raise SettingError("on the analysis board you play all seats: give no --seats or --puzzle")
    chosen = options.file and chosen_game(options.file, options.game)
    if options.file is None:
        session = _session(options) if given else None
    elif given - {"seats"}:
        raise SettingError("a record has its own set-up: with a file, only --seats can be given")
    elif given:
        session = _reseated(chosen or Game.load(options.file), options.seats)
    else:
        games = [chosen] if chosen else listed_games(Path(options.file))
    if options.study:
        if games and len(games) > 1:
            raise SettingError(f"{options.file} holds several games: choose one with --game")
        session, games = Study(games[0] if games else session.game if session else Game()), None
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise SettingError(
            "the game needs a terminal; for selfplay and the other commands, see tactrics --help"
        )
    with curtain(
        session.position if session else games[0].position if games else Position.start(6)
    ):
        # Collections delay the start, and one that walks all that was imported holds a key up.
        gc.disable()
        from tactrics.tui.app import TactricsApp

        gc.freeze()
        gc.enable()
        app = TactricsApp(session, games)
        if options.explore:
            from tactrics.explorer import Explorer

            app.explorer = Explorer(*options.explore)
    app.run()
    if app.session and app.session.save_error:
        print(app.session.record())
        raise OSError(
            f"the game could not be saved, so its record is printed above: {app.session.save_error}"
        )
    if app.return_code:
        raise SystemExit(app.return_code)

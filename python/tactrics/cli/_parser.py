"""The commands and their flags."""

from __future__ import annotations

import argparse

from tactrics import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_BOTS = (
    "Bots: random, quick, greedy, search (with limits, as in search:ms=100), sprint, amateur, "
    "alphabeta, "
    "blocker, the levels level1 to level15 and beginner, casual, club, strong, expert and master, "
    "your own as py:module:name, and another program as ugi:COMMAND. "
    "Any of them takes a name for the results, as in level5:name=Five."
)
_HOUSE = (
    "house rules: tournament, or a mix such as goal=4,safe=on of goal, majority, safe, actions, "
    "opening, controllers and komi"
)
_EVEN = "play from the set-up's book of even starts (ours)"
_EXPLORE = "runs or .tgn files for the analysis board's explorer"
_VARIANT = "crossing (default), or advanced for Crossing Advanced, with riders"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())} (see {self.prog} --help)\n")


def _path(text: str) -> str:
    """An empty one, as from an unset shell variable, would mean the working folder."""
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def _setup(command: argparse.ArgumentParser, *, ruled: bool = False, capped: bool = False) -> None:
    flag = command.add_argument_group("set-up").add_argument
    flag("--players", type=int, metavar="N", help="1 to 6 (default: 2)")
    flag("--starts", metavar="TOWERS", help="each seat's start tower, in turn order, as in hc")
    flag("--targets", metavar="TOWERS", help="each seat's target (default: opposite its start)")
    flag("--minority", metavar="MODE", help="the minority rule: off (default), turn or action")
    flag("--variant", metavar="GAME", help=_VARIANT)
    flag("--house", metavar="RULES", help=_HOUSE)
    flag("--preset", metavar="NAME", help="fair2 to fair6: the fairest set-up for so many players")
    flag(
        "--position",
        metavar="TEXT",
        help="position text instead, or a file of it; in selfplay and match, a file of many",
    )
    if ruled or capped:
        flag(
            "--standoff",
            metavar="RULE",
            help="off, draw:N or nearest:N: end a game after N rounds without progress "
            "(default: off, and in a match nearest:10)",
        )
    if capped:
        flag(
            "--max-turns",
            type=int,
            metavar="N",
            help="then a game is unfinished (default in selfplay and match: 100 a seat)",
        )


def _games(command: argparse.ArgumentParser, games: int, counted: str) -> None:
    flag = command.add_argument
    flag("--games", type=int, default=games, metavar="N", help=f"{counted} (default: {games})")
    flag("--seed", type=int, default=0, metavar="S", help="the same seed gives the same games")
    flag("--threads", type=int, metavar="T", help="games at a time (default: one for each core)")
    command.epilog = _BOTS
    _setup(command, capped=True)


def _game_number(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--game",
        type=int,
        metavar="N",
        help="one game: of a record from 1, or of a run's folder from 0",
    )


def _play(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag(
        "file",
        nargs="?",
        type=_path,
        metavar="FILE",
        help="a record to resume or review, or a position",
    )
    _game_number(command)
    flag("--study", action="store_true", help="open the analysis board, on the game or the set-up")
    flag("--explore", nargs="+", type=_path, default=[], metavar="PATH", help=_EXPLORE)
    flag("--seats", nargs="+", metavar="WHO", help="human, a level or a bot for each seat")
    flag("--names", nargs="+", metavar="NAME", help="each seat's name")
    flag("--colours", nargs="+", metavar="COLOUR", help="red, yellow, green, orange, grey or black")
    flag("--first", type=int, metavar="N", help="which of the seats starts, from 1")
    flag("--anticlockwise", action="store_true", help="play goes the other way round")
    flag("--even-start", action="store_true", help="begin where no seat is ahead (ours)")
    flag("--puzzle", type=int, metavar="PAR", help="a one-player puzzle of par 3 to 30")
    command.epilog = _BOTS
    _setup(command, capped=True)


def _selfplay(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag(
        "--bots", nargs="+", default=["quick"], metavar="BOT", help="one for all seats, or one each"
    )
    _games(command, 1000, "how many")
    flag(
        "--out",
        type=_path,
        metavar="DIR",
        help="store the games as Parquet, in a folder or at s3://...; the same command resumes",
    )
    flag("--html", type=_path, metavar="FILE", help="also write the run's report, with plots")
    flag("--even-starts", action="store_true", help=_EVEN)
    flag("--random-turns", type=int, default=0, metavar="N", help="open with N random turns")
    flag("--epsilon", type=float, default=0.0, metavar="P", help="the chance of a random action")
    flag("--values", action="store_true", help="store the search's winning chance for each turn")
    flag(
        "--columns",
        nargs="+",
        default=[],
        metavar="NAME",
        help="also store: policy, bots, distances",
    )
    flag(
        "--in-flight",
        type=int,
        metavar="N",
        help="games that a policy plays at once (default: 4096)",
    )
    flag("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask scheduler")


def _report(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "folders",
        nargs="+",
        type=_path,
        metavar="DIR-OR-FILE",
        help="runs or .tgn files, side by side",
    )
    command.add_argument(
        "--html", type=_path, metavar="FILE", help="also write one page with plots"
    )


def _export(command: argparse.ArgumentParser) -> None:
    command.add_argument("folder", type=_path, metavar="DIR", help="a self-play folder")
    command.add_argument("file", type=_path, metavar="FILE", help="the .tgn file to write")
    command.add_argument("--games", type=int, metavar="N", help="only the first N")


def _match(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("bots", nargs="+", metavar="BOT", help="two, one for each seat, or more for a round robin")
    _games(command, 100, "for each pairing")
    flag(
        "--clock", metavar="S+I", help="each seat's seconds, and what each turn adds, as in 10+0.1"
    )
    flag(
        "--opening-turns",
        type=int,
        metavar="N",
        help="open with N random turns, and not from even starts",
    )
    flag(
        "--openings",
        type=_path,
        metavar="FILE",
        help="records or positions that the rounds open with",
    )
    flag(
        "--sprt", type=float, nargs=2, metavar=("ELO0", "ELO1"), help="stop once one lead is clear"
    )
    flag(
        "--out",
        type=_path,
        metavar="FILE",
        help="save each game to this .tgn file; the same command resumes",
    )
    flag("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask scheduler")


def _rate(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("bots", nargs=1, metavar="BOT", help="it plays the levels nearest to it")
    flag("--games", type=int, default=300, metavar="N", help="how many (default: 300)")
    flag("--seed", type=int, default=0, metavar="S", help="the same seed gives the same games")
    flag("--threads", type=int, metavar="T", help="games at a time (default: one for each core)")
    flag("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask scheduler")
    command.epilog = _BOTS


def _openings(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("--count", type=int, default=500, metavar="N", help="how many (default: 500)")
    flag("--out", type=_path, metavar="FILE", help="write them here, and not to the screen")
    flag("--seed", type=int, default=0, metavar="S", help="the same seed gives the same book")
    flag("--threads", type=int, metavar="T", help="default: one for each core")
    _setup(command, ruled=True)


def _analyse(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("source", nargs="?", metavar="POSITION-OR-FILE", help="default: the set-up's start")
    flag(
        "--bot",
        help="the limits (default: search:nodes=4000000, and a tenth of that a turn in a record)",
    )
    flag("--lines", type=int, metavar="N", help="how many turns to list (default: 3)")
    flag(
        "--out", type=_path, metavar="FILE", help="write a .tgn with the better turns as variations"
    )
    flag("--table", type=_path, metavar="FILE", help="write every turn to a .parquet or .csv file")
    _game_number(command)
    _setup(command, ruled=True)


def _solve(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "source", nargs="?", metavar="POSITION-OR-FILE", help="default: from h to l"
    )
    _setup(command)


def _show(command: argparse.ArgumentParser) -> None:
    command.add_argument("source", nargs="?", metavar="POSITION-OR-FILE", help="default: the start")
    _game_number(command)
    _setup(command, ruled=True)


def _explore(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("sources", nargs="+", type=_path, metavar="DIR-OR-FILE", help="runs or .tgn files")
    flag(
        "--moves",
        default="",
        metavar="ACTIONS",
        help='played from the start first, as in "i+ k+ k+"',
    )
    flag(
        "--depth", type=int, default=40, metavar="N", help="each game's turns to read (default: 40)"
    )
    flag("--lines", type=int, default=20, metavar="N", help="how many turns to list (default: 20)")
    _setup(command)


def _perft(command: argparse.ArgumentParser) -> None:
    command.add_argument("depth", type=int, metavar="DEPTH", help="actions in a sequence, 0 to 64")
    command.add_argument("source", nargs="?", metavar="POSITION-OR-FILE", help="default: the start")
    _setup(command)


def _train(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag(
        "--out",
        type=_path,
        required=True,
        metavar="FILE",
        help="the network to write; the same command resumes",
    )
    flag("--minutes", type=float, metavar="M", help="how long to train (default: 10)")
    flag("--games", type=int, metavar="N", help="learn from N games; alone, this is repeatable")
    flag(
        "--from",
        dest="network",
        type=_path,
        metavar="NETWORK",
        help="start from this file, or from a shipped network, such as duel",
    )
    flag("--even-starts", action="store_true", help=_EVEN)
    flag("--data", type=_path, metavar="DIR", help="first learn from this stored self-play")
    flag(
        "--vary",
        nargs="+",
        default=[],
        metavar="WHAT",
        help="change these from game to game: rules (minority and standoff), house, variant, "
        "players (3 to 6), targets (any set-up)",
    )
    flag("--width", type=int, metavar="UNITS", help="hidden units: 128 (default), 256, … 1024")
    flag("--against", metavar="BOT", help="learn to beat this bot, which has the other seats")
    flag("--seed", type=int, default=0, metavar="S", help="the same seed gives the same games")
    flag("--threads", type=int, metavar="T", help="default: one for each core")
    flag("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask scheduler")
    _setup(command, ruled=True)


def _balance(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("--players", type=int, metavar="N", help="2 to 6 (default: 2)")
    flag(
        "--bots",
        nargs="+",
        default=[],
        metavar="BOT",
        help="from weak to strong (default: a ladder of six, from greedy to search:nodes=3000)",
    )
    flag("--starts", metavar="TOWERS", help="only these start towers (default: every order)")
    flag("--targets", metavar="TOWERS", help="these targets (default: opposite each start)")
    flag("--preset", metavar="NAME", help="only this set-up: fair2 to fair6")
    flag("--even-starts", action="store_true", help="play from each candidate's even starts (ours)")
    flag("--depth", action="store_true", help="also measure the Elo that thought gains")
    flag("--sample", type=int, metavar="N", help="draw N set-ups with any targets")
    flag("--games", type=int, metavar="N", help="a search's games of each finalist (default: 200)")
    flag("--minority", metavar="MODE", help="the minority rule: off (default), turn or action")
    flag("--variant", metavar="GAME", help=_VARIANT)
    flag("--house", metavar="RULES", help=_HOUSE)
    flag("--standoff", metavar="RULE", help="off, draw:N or nearest:N (default: nearest:10)")
    flag(
        "--vary",
        nargs="+",
        action="extend",
        default=[],
        metavar="RULE=A,B",
        help="compare these values of a house rule, or of house, minority, variant or standoff",
    )
    flag(
        "--plot", type=_path, metavar="FILE", help="draw fairness and depth, as .png, .svg or .pdf"
    )
    flag(
        "--max-turns", type=int, metavar="N", help="then a game is unfinished (default: 100 a seat)"
    )
    flag("--seed", type=int, default=0, metavar="S", help="the same seed gives the same games")
    flag("--threads", type=int, metavar="T", help="default: one for each core")
    flag("--out", type=_path, metavar="FILE", help="keep the results; the same command resumes")
    flag("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask scheduler")
    command.epilog = _BOTS


def _engine(command: argparse.ArgumentParser) -> None:
    _setup(command, capped=True)


def _serve(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag(
        "--host",
        default="127.0.0.1",
        metavar="H",
        help="the address to listen on (default: 127.0.0.1, this machine only; 0.0.0.0 for all)",
    )
    flag("--port", type=int, default=8540, metavar="P", help="default: 8540; 0 for any free one")
    flag("--data", type=_path, metavar="DIR", help="for the database (default: your data folder)")
    flag("--explore", nargs="+", type=_path, default=[], metavar="PATH", help=_EXPLORE)
    flag("--url", metavar="URL", help="behind a proxy, the address that people use")
    flag(
        "--bot",
        action="append",
        default=[],
        metavar="NAME=BOT",
        help="offer a bot of your own as an opponent, as in Ada=py:agent:Agent; it can be repeated",
    )
    flag(
        "--limit",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=N",
        help="tables, bot_tables, reviews, studies, connections, watchers, messages, "
        "requests, megabytes or unplayed_hours",
    )


def _tables(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag(
        "--data", type=_path, metavar="DIR", help="the server's folder (default: your data folder)"
    )
    flag("--backup", type=_path, metavar="FILE", help="copy the whole database to this file")
    flag("--export", type=_path, metavar="FILE", help="write the finished games to this .tgn file")
    flag("--remove", action="store_true", help="remove the finished games, after any export")
    flag("--older-than", type=float, metavar="DAYS", help="only those unchanged for so long")
    flag("--unfinished", action="store_true", help="export or remove the other tables too")


def _join(command: argparse.ArgumentParser) -> None:
    command.add_argument("url", metavar="URL", help="an invitation, or a link to watch")
    command.add_argument("--name", help="your name at the table")


_COMMANDS = [
    ("_play:play", _play, "play in the terminal (the default)"),
    ("_serve:serve", _serve, "host games for browsers and other terminals"),
    ("_serve:join", _join, "take a seat at a served game, in the terminal"),
    ("_serve:tables", _tables, "count, back up, export or remove a server's games"),
    ("_runs:selfplay", _selfplay, "play many games between bots"),
    ("_runs:report", _report, "statistics and plots of stored runs and records"),
    ("_runs:explore", _explore, "the turns that stored games have played from a position"),
    ("_runs:export", _export, "write a stored run as game records"),
    ("_match:match", _match, "measure bots' strength, with error bars"),
    ("_match:rate", _rate, "place a bot on the levels' scale of ratings"),
    ("_openings:openings", _openings, "a book of even starts (ours), as position text"),
    ("_analyse:analyse", _analyse, "the best turns of a position, or a review of games or a run"),
    ("_positions:solve", _solve, "a shortest solution of a one-player position"),
    ("_positions:show", _show, "check a position or record, and draw the board"),
    ("_positions:perft", _perft, "count action sequences"),
    ("_balance:balance", _balance, "judge set-ups and rules: fair, unfair or undecided"),
    ("_train:train", _train, "train a network for a set-up, for search:net=FILE"),
    ("_engine:engine", _engine, "speak the Universal Game Interface on standard input and output"),
]


def parser() -> argparse.ArgumentParser:
    about = "An unofficial engine for Hans Beeftink's board game Tactrics Vortex: Crossing."
    root = _Parser(prog="tactrics", description=about, allow_abbrev=False)
    root.add_argument("--version", action="version", version=f"tactrics {__version__}")
    commands = root.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for handler, add_flags, purpose in _COMMANDS:
        name = handler.partition(":")[2]
        described = f"{purpose[0].upper()}{purpose[1:]}."
        command = commands.add_parser(name, help=purpose, description=described, allow_abbrev=False)
        command.set_defaults(command=handler)
        add_flags(command)
        if name not in ("play", "engine", "serve", "join"):
            command.add_argument("--json", action="store_true", help="print the result as JSON")
    return root

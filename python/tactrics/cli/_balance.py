"""`balance`."""

from argparse import Namespace

from tactrics._util.intervals import Estimate
from tactrics._util.text import aligned, counted
from tactrics.balancing import Balance, Setup, Trial
from tactrics.balancing import balance as run
from tactrics.cli._output import bots_off_stdout, emit, progress_bar, warn_if_debug
from tactrics.errors import SettingError
from tactrics.game import CARRIED, SEATS, Rules

_PASSED_ON = ("players", "starts", "targets", "preset", "sample", "games", "seed", "threads", "out")
_MOST_ROWS = 40
_SHARES = (
    "The seats' figures are shares of the wins. Brackets hold 95% intervals, which for a mean\n"
    "of several bots include their disagreement."
)


def _heading(found: Balance, noun: str) -> str:
    before = f", {found.resumed:,} of them before this run" if found.resumed else ""
    games = counted(found.games, "game")
    return f"{counted(len(found.setups), noun)}, {games}{before}, in {found.seconds:.0f} s."


def _command(setup: Setup, is_even: bool) -> str:
    names = [*CARRIED, "standoff"] if "komi" in setup.house else CARRIED
    stated = [name for name in names if getattr(setup.rules, name) != getattr(Rules(), name)]
    flags = [f"--{name} {getattr(setup.rules, name)}" for name in stated]
    if is_even:
        flags.append("--even-start")
    return " ".join([f"tactrics play --starts {setup.starts} --targets {setup.targets}", *flags])


def _figure(figure: Estimate | None, scale: int = 100, digits: int = 0) -> str:
    if figure is None:
        return ""
    value, low, high = (f"{scale * number:.{digits}f}" for number in figure)
    return f"{value}{'%' if scale == 100 else ''} ({low} to {high})"


def _verdict(setup: Setup) -> str:
    return f"unfair: {setup.judgement.reason}" if setup.verdict == "unfair" else setup.verdict


def _one(found: Balance) -> list[str]:
    (setup,) = found.setups
    rows = [["Bot", "Games", *SEATS[: len(setup.starts)], "No winner"]]
    named: list[tuple[str, Trial | Setup]] = [(trial.bot, trial) for trial in setup.trials]
    for name, one in [*named, ("Mean", setup)]:
        rows.append(
            [name, f"{one.games:,}", *map(_figure, one.intervals), f"{1 - one.decisive:.0%}"]
        )
    lines = [f"{setup.name} is {setup.verdict}: {setup.judgement.reason}.", "", aligned(rows), ""]
    if setup.depth:
        curve = [[f"{point.nodes:,}", _figure(point.elo, 1)] for point in setup.depth]
        lines += [aligned([["Nodes", "Elo, from even starts"], *curve]), ""]
    return [*lines, _heading(found, "set-up"), _SHARES]


def _several(found: Balance) -> list[str]:
    first, finalists = found.setups[0], [setup for setup in found.setups if setup.is_confirmed]
    shown = found.setups[:_MOST_ROWS] if first.label else finalists
    columns = {"Rules": [setup.label for setup in shown]} if first.label else {}
    if len({(setup.starts, setup.targets) for setup in found.setups}) > 1:
        columns |= {"Starts": [s.starts for s in shown], "Targets": [s.targets for s in shown]}
    for seat, letter in enumerate(SEATS[: len(first.starts)]):
        columns[letter] = [_figure(setup.intervals[seat]) for setup in shown]
    if first.label:
        columns["On the board"] = [_figure(setup.figure("home")) for setup in shown]
        columns["Turns"] = [_figure(setup.figure("length"), 1) for setup in shown]
        columns["Lead changes"] = [_figure(setup.figure("lead_changes"), 1, 1) for setup in shown]
    if first.depth:
        columns["Elo a doubling"] = [_figure(setup.elo_a_doubling, 1) for setup in shown]
    elif first.skill:
        columns["Four times the nodes"] = [_figure(setup.skill) for setup in shown]
    columns["Flaw"] = [f"{setup.flaw:.0%}" for setup in shown]
    columns["Verdict"] = [_verdict(s) if s.is_confirmed else "dropped early" for s in shown]
    lines = [_heading(found, "candidate" if first.label else "set-up"), ""]
    lines.append(aligned([list(columns), *map(list, zip(*columns.values(), strict=True))]))
    if len(shown) < len(found.setups):
        lines.append(f"... and {len(found.setups) - len(shown):,} more in --json")
    where = " on the board" if first.label else ""
    return [
        *lines,
        "",
        _SHARES,
        f"The flaw is the share of games that must end otherwise for even wins{where}.",
    ]


def _conclusion(found: Balance, is_even: bool) -> str:
    if found.best:
        return f"The first is the best. Play it with: {_command(found.best, is_even)}"
    if found.games_needed is None:
        return "No candidate is clearly the best: the first ones are level, however long they play."
    more = (
        f"No candidate is clearly the best. About --games {found.games_needed} would rule luck out"
    )
    return f"{more}, but the bots also disagree." if found.bots_disagree else f"{more}."


def _varied(words: list[str]) -> dict[str, str]:
    vary: dict[str, str] = {}
    for word in words:
        rule, _, values = word.lower().partition("=")
        if not values:
            raise SettingError(
                f"--vary takes a rule and its values, as in goal=4,5,6; not {word!r}"
            )
        vary[rule] = f"{vary[rule]},{values}" if rule in vary else values
    return vary


def balance(options: Namespace) -> None:
    warn_if_debug()
    names, vary = (*_PASSED_ON, *Rules().as_dict()), _varied(options.vary)
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    if options.plot:
        if not (vary or options.starts or options.preset):
            raise SettingError("--plot needs --vary, or one set-up, as in --starts hl")
        from tactrics.balancing import plot

        plot.format_of(options.plot)
    with bots_off_stdout(options), progress_bar("trials") as show:
        bots = options.bots or None
        given |= {"even_starts": options.even_starts, "depth": options.depth or bool(options.plot)}
        found = run(bots=bots, vary=vary, client=options.scheduler, progress=show, **given)
    if len(found.setups) == 1:
        lines = _one(found)
    else:
        lines = [*_several(found), _conclusion(found, options.even_starts)]
    emit(options, found.as_dict(), "\n".join(lines))
    if options.plot:
        plot.save(found, options.plot)

"""`balance`."""

from argparse import Namespace

from tactrics._util.intervals import Estimate
from tactrics._util.text import aligned, counted
from tactrics.balancing import Balance, Setup
from tactrics.balancing import balance as run
from tactrics.cli._output import bots_off_stdout, emit, progress_bar, warn_if_debug
from tactrics.errors import SettingError
from tactrics.game import CARRIED, SEATS, Rules

_PASSED_ON = ("players", "starts", "targets", "sample", "games", "seed", "threads", "out")
_MOST_ROWS = 40


def _heading(found: Balance, noun: str) -> str:
    before = f", {found.resumed:,} of them before this run" * bool(found.resumed)
    games = counted(found.games, "game")
    return f"{counted(len(found.setups), noun)}, {games}{before}, in {found.seconds:.0f} s."


def _command(best: Setup) -> str:
    names = [*CARRIED, "standoff"] if "komi" in best.house else CARRIED
    stated = [name for name in names if getattr(best.rules, name) != getattr(Rules(), name)]
    flags = "".join(f" --{name} {getattr(best.rules, name)}" for name in stated)
    return (
        f"Play the first with: tactrics play --starts {best.starts} --targets {best.targets}{flags}"
    )


def _setups(found: Balance) -> list[str]:
    seats = SEATS[: len(found.setups[0].starts)]
    rows = [["Starts", "Targets", "Bot", "Distinct games", *seats, "±", "No winner", "Flaw"]]
    for setup in filter(lambda setup: setup.is_confirmed, found.setups):
        towers = [setup.starts, setup.targets]
        for trial in reversed(setup.trials):
            reach = max(share.high - share.low for share in trial.intervals) / 2
            figures = [*trial.shares, reach, 1 - trial.decisive, trial.flaw]
            rows.append([*towers, trial.bot, f"{trial.games:,}", *(f"{n:.0%}" for n in figures)])
            towers = ["", ""]
    return [
        f"{_heading(found, 'set-up')} The best, in fresh games:",
        "",
        aligned(rows),
        "",
        "The seats' figures are shares of the wins; ± is their widest 95% interval. The flaw",
        "is the share of games that would have to end otherwise for all seats to win equally.",
    ]


def _figure(figure: Estimate | None, scale: int = 100, digits: int = 0) -> str:
    assert figure
    value, low, high = (f"{scale * number:.{digits}f}" for number in figure)
    return f"{value}{'%' * (scale == 100)} ({low}-{high})"


def _rules(found: Balance) -> list[str]:
    seats, shown = SEATS[: len(found.setups[0].starts)], found.setups[:_MOST_ROWS]
    has_setups = len({(setup.starts, setup.targets) for setup in found.setups}) > 1
    rows = [["Rules", "Games", *seats, "On the board", "Turns", "Lead changes", "Skill", "Flaw"]]
    for setup in shown:
        trial, towers = setup.trials[-1], f" {setup.starts} to {setup.targets}" * has_setups
        rows.append(
            [
                setup.label + towers + " *" * (not setup.is_confirmed),
                f"{trial.games:,}",
                *map(_figure, [*trial.intervals, trial.home]),
                _figure(trial.length, 1),
                _figure(trial.lead_changes, 1, 1),
                _figure(setup.skill),
                f"{setup.flaw:.0%}",
            ]
        )
    return [
        f"{_heading(found, 'candidate')} The best first, as {shown[0].trials[-1].bot} plays them:",
        "",
        aligned(rows),
        *[f"... and {len(found.setups) - len(shown):,} more in --json"] * (shown != found.setups),
        "",
        "Games are distinct ones, and brackets hold 95% intervals. The seats' figures are shares",
        f"of the wins. Skill is the score of four times the nodes; {1 / len(seats):.0%} is even.",
        "The flaw is the share of games that would have to end otherwise for all seats to win",
        "equally often on the board.",
        *["* Dropped early, after fewer games and perhaps by a weaker bot."]
        * (not shown[-1].is_confirmed),
    ]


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
        if not vary:
            raise SettingError("--plot draws a comparison of rules, so it needs --vary")
        from tactrics.balancing import plot

        plot.format_of(options.plot)
    with bots_off_stdout(options), progress_bar("trials") as show:
        bots = options.bots or None
        found = run(bots=bots, vary=vary, client=options.scheduler, progress=show, **given)
    lines = [*(_rules if vary else _setups)(found), _command(found.setups[0])]
    emit(options, found.as_dict(), "\n".join(lines))
    if options.plot:
        plot.save(found, options.plot)

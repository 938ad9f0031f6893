"""`balance`."""

from argparse import Namespace

from tactrics._util.text import aligned, counted
from tactrics.balancing import Balance
from tactrics.balancing import balance as run
from tactrics.cli._output import bots_off_stdout, emit, progress_bar, warn_if_debug
from tactrics.game import SEATS


def _described(found: Balance) -> str:
    best = found.setups[0]
    seats = SEATS[: len(best.starts)]
    rows = [["Starts", "Targets", "Bot", "Distinct games", *seats, "±", "No winner", "Flaw"]]
    for setup in filter(lambda setup: setup.is_confirmed, found.setups):
        towers = [setup.starts, setup.targets]
        for trial in reversed(setup.trials):
            reach = max(share.high - share.low for share in trial.intervals) / 2
            figures = [*trial.shares, reach, 1 - trial.decisive, trial.flaw]
            rows.append([*towers, trial.bot, f"{trial.games:,}", *(f"{n:.0%}" for n in figures)])
            towers = ["", ""]
    before = f", {found.resumed:,} of them before this run" * bool(found.resumed)
    return "\n".join(
        [
            f"{counted(len(found.setups), 'set-up')}, {counted(found.games, 'game')}{before}, "
            f"in {found.seconds:.0f} s. The best, in fresh games:",
            "",
            aligned(rows),
            "",
            "The seats' figures are shares of the wins; ± is their widest 95% interval. The flaw",
            "is the share of games that would have to end otherwise for all seats to win equally.",
            f"Play the first with: tactrics play --starts {best.starts} --targets {best.targets}"
            + f" --minority {best.minority}" * (best.minority != "off")
            + f" --variant {best.variant}" * (best.variant != "crossing"),
        ]
    )


def balance(options: Namespace) -> None:
    warn_if_debug()
    names = (
        "players starts targets minority variant standoff max_turns sample games seed threads out"
    )
    given = {name: value for name in names.split() if (value := getattr(options, name)) is not None}
    with bots_off_stdout(options), progress_bar("trials") as show:
        bots = {"bots": options.bots} if options.bots else {}
        found = run(client=options.scheduler, progress=show, **given, **bots)
    emit(options, found.as_dict(), _described(found))

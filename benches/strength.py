"""The matches and self-play runs behind docs/script/bots.md."""

import sys
from collections import defaultdict
from itertools import pairwise
from statistics import mean
from tempfile import TemporaryDirectory

import tactrics as tx
from measuring import chosen, heading, row
from tactrics import selfplay
from tactrics._util.intervals import wilson
from tactrics.arena import Estimate
from tactrics.game import start_towers

COLUMNS = ("Bot", "Against", "Rule", "Won", "Lost", "Neither", "Score", "Elo")
RULE = "nearest:10"
"""The recommended standoff rule."""
NO_CAP = 2000
SLIPS = 0.01
"""The share of random actions, so that a result does not hang on a bot's few favourite lines."""


def shown(estimate: Estimate, form: str = ".1%") -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def endings(found: selfplay.Summary) -> list[str]:
    """The shares of games won at home, won by the standoff rule, and by nobody."""
    awarded, level = found.standoffs - found.draws, found.draws + found.unfinished
    counts = sum(found.wins) - awarded, awarded, level
    return [f"{count / found.games:.0%}" for count in counts]


def play(
    bot: str,
    other: str,
    games: int = 400,
    *,
    players: int = 2,
    rule: str = RULE,
    targets: str | None = None,
    variant: str = "crossing",
) -> None:
    """One row: `bot` in one seat, and `other` in all the rest."""
    start = tx.Position.start(players, targets=targets, variant=variant)
    cap = None if rule == "off" else NO_CAP
    result = tx.match([bot, other], games, start=start, standoff=rule, max_turns=cap)
    if result.forfeits:
        sys.exit(f"a forfeit spoils the measurement: {result.forfeits[0]}")
    found = result.standings[0]
    against = f"{players - 1} of `{other}`" if players > 2 else f"`{other}`"
    results = found.wins, found.losses, found.draws + found.unfinished
    row(f"`{bot}`", against, f"`{rule}`", *results, shown(found.score), shown(found.elo, "+.0f"))


def blocker() -> None:
    heading(*COLUMNS)
    play("search:ms=100", "blocker", rule="off")


def levels() -> None:
    heading(*COLUMNS)
    for weaker, stronger in pairwise(name for name in tx.LEVELS if name.startswith("level")):
        play(stronger, weaker, 1000)


def names() -> None:
    """The levels that have names, each against a numbered one near it."""
    heading(*COLUMNS)
    for name, number in (
        ("beginner", 1),
        ("casual", 3),
        ("club", 4),
        ("strong", 6),
        ("expert", 11),
    ):
        play(name, f"level{number}", 1000)


def openings() -> None:
    """A's wins after each first turn, which is random. Mirror images count together."""
    bots = {"greedy": 8000, "search:depth=1": 4000, "search:depth=2": 1200}
    heading("First turn", *(f"`{bot}`, {games:,} games" for bot, games in bots.items()))
    results = defaultdict[tuple[str, str], list[bool]](list)
    for bot, games in bots.items():
        with TemporaryDirectory() as folder:
            selfplay.run(games, bot, standoff=RULE, random_turns=1, epsilon=SLIPS, out=folder)
            for game in selfplay.Dataset(folder):
                twins = sorted([game.actions[0], game.actions[0].transformed(6)])
                for name in (" or ".join(f"`{action}`" for action in twins), "any"):
                    results[name, bot].append(game.winner == 0)
    for name in sorted({name for name, _ in results}):
        columns = [results[name, bot] for bot in bots]
        row(name, *(shown(wilson(mean(won), len(won)), ".0%") for won in columns))


def controllers() -> None:
    """One seat has a controller and the other none, each way round."""
    heading("Mode", "Games", "Score with the controller")
    for mode in ("turn", "action"):
        points, games = 0.0, 0
        for seat, held in enumerate(["10", "01"]):
            start = tx.Position(str(tx.Position.start()).replace("off", f"{mode}:{held}"))
            summary = selfplay.run(
                500, "search:depth=2", start=start, standoff=RULE, random_turns=2
            )
            points += summary.wins[seat] + (summary.draws + summary.unfinished) / 2
            games += summary.games
        row(mode, games, shown(wilson(points / games, games)))


def presets() -> None:
    heading("Set-up", "Starts", "Each seat's share of the wins", "Verdict")
    for players in range(2, 7):
        usual = start_towers(tx.Position.start(players))
        for name, starts in (("the rulebook's", usual), (f"`fair{players}`", None)):
            preset = None if starts else f"fair{players}"
            (setup,) = tx.balance(starts=starts, preset=preset, games=100).setups
            shares = ", ".join(shown(share, ".0%") for share in setup.intervals)
            row(name, f"`{setup.starts}`", shares, f"{setup.verdict}: {setup.judgement.reason}")


def seats() -> None:
    """Whether an edge at four or five seats stays with other bots, and in other orders of play."""
    heading("Starts", "Bot", *"ABCDE")
    for players in (4, 5):
        for bot, start in (
            ("search:nodes=100,eval=hand", tx.Position.start(players)),
            ("level8", tx.Position.start(players)),
            ("search:nodes=100", tx.Position.start(players, first=1)),
            ("search:nodes=100", tx.Position.start(players, clockwise=False)),
        ):
            wins = selfplay.run(400, bot, start=start, standoff=RULE, epsilon=SLIPS).win_shares
            row(f"`{start_towers(start)}`", f"`{bot}`", *(f"{won.value:.0%}" for won in wins))


if __name__ == "__main__":
    matches = (blocker, levels, names)
    chosen({part.__name__: part for part in (*matches, openings, controllers, presets, seats)})

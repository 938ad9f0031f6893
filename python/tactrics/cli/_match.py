"""`match` and `rate`."""

import math
from argparse import Namespace
from collections import defaultdict

from tactrics import arena
from tactrics._util.intervals import percent
from tactrics._util.text import aligned, counted, printable
from tactrics.cli._output import bots_off_stdout, emit, progress_bar
from tactrics.cli._setups import agreeing, starts_of
from tactrics.errors import SettingError

_MOST_CAUSES = 5


def _elo(elo: arena.Estimate) -> str:
    """A perfect score gives only a bound."""
    if math.isfinite(elo.low) and math.isfinite(elo.high):
        return f"{elo.value:+.0f} ({elo.low:+.0f} to {elo.high:+.0f})"
    return f"at least {elo.low:+.0f}" if math.isfinite(elo.low) else f"at most {elo.high:+.0f}"


def _standing(standing: arena.Standing) -> list[str]:
    games = f"  {standing.wins - standing.yielded_wins} won"
    if standing.yielded_wins:
        games += f", {standing.yielded_wins} more after a hold was given up"
    games += f", {standing.losses} lost, {standing.draws} drawn, {standing.unfinished} unfinished"
    if standing.forfeited:
        games += f", {standing.forfeited} forfeited"
    if standing.pentanomial:
        games += f"; pairs by points {standing.pentanomial}"
    lines = [f"{standing.bot} against {', '.join(standing.against) or 'nobody yet'}", games]
    if standing.yielded:
        lines.append(f"  gave up a hold in {counted(standing.yielded, 'game')}")
    if standing.sets:
        lines.append(f"  score {percent(standing.score)}, Elo {_elo(standing.elo)}")
    else:
        lines.append("  no score: no set of games was played out")
    return lines


def _described(result: arena.MatchResult) -> str:
    rule = f"the standoff rule {result.standoff}"
    if result.standoff == arena.RATED_UNDER:
        rule += " (ours; the levels were rated under it)"
    elif result.standoff == "off":
        rule = "the rulebook, with the standoff rule off"
    lines = [
        f"{counted(result.games, 'game')} under {rule}",
        f"{result.draws} drawn, {result.unfinished} unfinished; brackets hold 95% intervals",
    ]
    if 2 * result.unfinished > result.games:
        cure = "leave out --standoff off" if result.standoff == "off" else "raise --max-turns"
        lines.append(f"Most games met the turn cap, so the scores say little of strength: {cure}")
    if result.resumed:
        lines.append(f"{result.resumed:,} of them were already stored")
    if result.standoffs:
        lines.append(f"The standoff rule ended {result.standoffs:,} of them")
    if result.repeated:
        openings = counted(max(standing.openings for standing in result.standings), "opening")
        lines.append(f"The intervals rest on just {openings}; repeats count in the scores")
    if len(result.standings) == 2 or len(result.pairings) > 1:
        lines += [line for pairing in result.pairings for line in _standing(pairing)]
    if len(result.standings) > 2:
        lines += ["", "Standings, by one fit to all games", *aligned(result.table()).splitlines()]
    causes = defaultdict[tuple[str, str], list[int]](list)
    for lost in result.forfeits:
        causes[lost.bot, lost.reason].append(lost.game)
    for (bot, reason), games in list(causes.items())[:_MOST_CAUSES]:
        more = f" and {len(games) - 1} more" if len(games) > 1 else ""
        lines.append(f"Game {games[0]}{more}: {bot} forfeits: {reason}")
    if len(causes) > _MOST_CAUSES:
        lines.append(
            f"and forfeits for {len(causes) - _MOST_CAUSES} more causes, which --json lists"
        )
    if result.llr is not None:
        decided = f"{result.verdict} accepted" if result.verdict else "undecided"
        lines.append(f"SPRT: {decided}, log-likelihood ratio {result.llr:.2f}")
    return "\n".join(map(printable, lines))


def match(options: Namespace) -> None:
    passed = ("seed", "threads", "standoff", "max_turns", "clock", "opening_turns", "out")
    if options.openings and options.position is not None:
        raise SettingError("--position does not go with --openings, which bring their own set-up")
    openings = arena.read_openings(options.openings) if options.openings else None
    for opening in openings or ():
        agreeing(opening.start, options, "these openings")
    try:
        with bots_off_stdout(options), progress_bar() as show:
            result = arena.match(
                options.bots,
                options.games,
                start=None if openings else starts_of(options),
                openings=openings,
                client=options.scheduler,
                sprt=options.sprt and arena.Sprt(*options.sprt),
                progress=show,
                **{name: getattr(options, name) for name in passed},
            )
    except (arena.MatchInterrupted, arena.MatchFailed) as stop:
        emit(options, stop.result.as_dict() | {"interrupted": True}, _described(stop.result))
        raise
    emit(options, result.as_dict() | {"interrupted": False}, _described(result))


def rate(options: Namespace) -> None:
    with bots_off_stdout(options), progress_bar() as show:
        passed = {"seed": options.seed, "threads": options.threads, "client": options.scheduler}
        rated = arena.rate(options.bots[0], options.games, progress=show, **passed)
    played = f"{counted(rated.games, 'game')} from even starts, under {arena.RATED_UNDER}:"
    emit(
        options, rated.as_dict(), "\n".join([printable(str(rated)), played, aligned(rated.table())])
    )

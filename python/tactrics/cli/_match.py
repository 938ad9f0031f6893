"""`match`."""

from argparse import Namespace

from tactrics import arena
from tactrics._text import counted, printable
from tactrics.cli._output import bots_off_stdout, emit, progress_bar
from tactrics.cli._setups import standoff_of, starts_of


def _standing(standing: arena.Standing) -> list[str]:
    score, elo = standing.score, standing.elo
    pairs = f"; pairs by points {standing.pentanomial}" if standing.pentanomial else ""
    return [
        f"{standing.bot} against {', '.join(standing.against) or 'nobody yet'}",
        f"  {standing.wins} won, {standing.losses} lost, {standing.draws} drawn, "
        f"{standing.unfinished} unfinished{pairs}",
        *[f"  gave up a hold in {counted(standing.yielded, 'game')}"] * bool(standing.yielded),
        f"  score {score.value:.1%} ({score.low:.1%} to {score.high:.1%}), "
        f"Elo {elo.value:+.0f} ({elo.low:+.0f} to {elo.high:+.0f})",
    ]


def _described(result: arena.MatchResult) -> str:
    games = counted(result.games, "game")
    undecided = f"{result.draws} drawn, {result.unfinished} unfinished"
    lines = [f"{games}, {undecided}; brackets hold 95% intervals"]
    if result.resumed:
        lines.append(f"{result.resumed:,} of them were already stored")
    if result.standoffs:
        lines.append(f"The standoff rule ended {result.standoffs:,} of them")
    if result.repeated:
        lines.append(f"{result.repeated} games repeat others, and do not count towards the scores")
    if len(result.standings) == 2 or len(result.pairings) > 1:
        lines += [line for pairing in result.pairings for line in _standing(pairing)]
    if len(result.standings) > 2:
        ranked = sorted(result.standings, key=lambda standing: -standing.elo.value)
        lines += ["", "Standings", *(line for standing in ranked for line in _standing(standing))]
    lines += [
        f"Game {lost.game}: {lost.bot} forfeits: {lost.reason}" for lost in result.forfeits[:5]
    ]
    if len(result.forfeits) > 5:
        lines.append(f"and {len(result.forfeits) - 5} more forfeits")
    if result.llr is not None:
        decided = f"{result.verdict} accepted" if result.verdict else "undecided"
        lines.append(f"SPRT: {decided}, log-likelihood ratio {result.llr:.2f}")
    return "\n".join(map(printable, lines))


def match(options: Namespace) -> None:
    passed = ("seed", "threads", "max_turns", "clock", "opening_turns", "out")
    try:
        with bots_off_stdout(options), progress_bar() as show:
            result = arena.match(
                options.bots,
                options.games,
                start=starts_of(options),
                standoff=standoff_of(options),
                sprt=options.sprt and arena.Sprt(*options.sprt),
                progress=show,
                **{name: getattr(options, name) for name in passed},
            )
    except (arena.MatchInterrupted, arena.MatchFailed) as stop:
        emit(options, stop.result.as_dict() | {"interrupted": True}, _described(stop.result))
        raise
    emit(options, result.as_dict() | {"interrupted": False}, _described(result))

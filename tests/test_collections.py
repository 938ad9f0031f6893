"""Many games at once: the explorer, reports of records, and `--game`."""

from collections import Counter

import pytest
import tactrics as tx
from support import run, run_json
from tactrics import selfplay


@pytest.fixture
def games():
    selfplay.run(300, "quick:slip=0.2", out="run", max_turns=40)
    found = list(selfplay.Dataset("run"))
    tx.write_games("games.tgn", found)
    return found


def test_the_explorer_counts_what_a_plain_loop_counts(games):
    explorer = tx.Explorer("run")
    for position in (games[0].start, games[0].positions[1], games[0].positions[1].transformed(3)):
        played, won = Counter(), Counter()
        for game in games:
            for turn in game.turns()[:2]:
                if (before := game.positions[turn.first]).canonical() == position.canonical():
                    played[before.play(turn.actions).canonical()] += 1
                    won[before.play(turn.actions).canonical()] += game.winner == 0
        found = {position.play(c.turn).canonical(): c for c in explorer.turns(position)}
        assert {after: c.games for after, c in found.items()} == played
        assert {after: c.wins[0] for after, c in found.items()} == dict(won)
        assert tx.Explorer("games.tgn").turns(position) == explorer.turns(position)
    assert explorer.turns(tx.Position.start(3)) == []


def test_the_commands_read_records_as_they_read_runs(games):
    assert run_json("explore", "games.tgn") == run_json("explore", "run")
    assert run_json("explore", "run")["games"] == 300
    of_records, of_run = run_json("report", "games.tgn"), run_json("report", "run")
    for report in (of_records, of_run):
        assert "300" in str(report)
    records, stored = tx.report.measure("games.tgn"), tx.report.measure("run")
    assert records.win_shares == stored.win_shares
    for source, number in (("games.tgn", 8), ("run", 7)):
        assert games[7].position.diagram() in run("show", source, "--game", number).stdout
        refused = run("analyse", source, "--game", 301)
        assert (refused.returncode, "301" in refused.stderr) == (2, True)
    assert "--game 0" in run("show", "run").stderr


def test_results_show_themselves(games):
    game, bot = games[0], "search:depth=1"
    results = [
        game,
        selfplay.run(20, "quick"),
        tx.match(["quick", "greedy"], games=4),
        tx.balance(players=2, bots=["quick"], games=8, starts="hl", targets="lh"),
        tx.analyse(game.start, bot),
        tx.review(game, bot),
        tx.Explorer(games).turns(game.start),
    ]
    for result in results:
        shown = getattr(result, "_repr_html_", None) or result._repr_svg_
        assert len(repr(result)) < 160, repr(result)
        assert "<table" in shown() or "<svg" in shown()
        assert result.to_arrow().num_rows > 0

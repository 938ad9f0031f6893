"""Reports, against the same figures counted in Python."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
import tactrics as tx
from support import after, run, run_json
from tactrics import report, selfplay


def test_the_figures_are_those_of_the_games():
    selfplay.run(150, start=tx.Position.start(3, "action"), max_turns=28, out="run")
    found, games = report.measure("run"), list(selfplay.Dataset("run"))
    assert found.wins == [sum(game.winner == seat for game in games) for seat in range(3)]
    assert 0 < found.unfinished == sum(game.winner is None for game in games)
    assert found.lengths == Counter(len(game.turns()) for game in games)
    assert found.turns_at(0.5) == sorted(len(game.turns()) for game in games)[74]

    commonest = found.openings[0]
    begun = [game for game in games if " ".join(map(str, game.actions[:3])) == commonest.actions]
    assert (commonest.games, commonest.score.value) == (
        len(begun),
        sum(g.winner == 0 for g in begun) / len(begun),
    )
    assert sum(opening.games for opening in found.openings) == 150

    for spent, counted in enumerate(found.controllers[1]):
        those = [game for game in games if game.position.controllers[1] == 2 - spent]
        assert counted == {"games": len(those), "wins": sum(game.winner == 1 for game in those)}

    ends = [
        after(t.position, t.actions)
        for game in games
        for t in game.turns()
        if t.position.mover == 2
    ]
    visits = Counter(cell for end in ends for cell in end.routers(2))
    assert found.heat[2] == pytest.approx([visits[cell] / len(ends) for cell in range(54)])


def test_the_interval_is_wilsons():
    selfplay.run(100, start=tx.Position.start(1), out="run")
    found = report.measure("run")
    low = found.games / (found.games + 1.96**2)
    assert found.win_shares[0] == pytest.approx((1, low, 1), abs=1e-4)


def test_runs_side_by_side_with_names_as_text():
    hostile = "<script>x\x1b[2J"
    selfplay.run(50, out=hostile)
    selfplay.run(20, "random", start=tx.Position.start(5, "turn"), max_turns=1, out="five")
    text = run("report", hostile, "five", "--html", "page.html").stdout
    assert "\x1b" not in text
    assert "E wins" in text
    page = Path("page.html").read_text("utf-8")
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert page.count('src="data:image/svg+xml') == page.count("src=") == 6
    assert [found["games"] for found in run_json("report", hostile, "five")["runs"]] == [50, 20]
    assert run_json("report", "five")["unfinished_share"]["value"] == 1


def test_one_command_answers_whether_a_setup_is_fair():
    flags = ["--games", 500, "--starts", "hc", "--html", "fair.html"]
    wins = run_json("selfplay", *flags)["wins"]
    page, best = Path("fair.html").read_text("utf-8"), max(wins)
    assert "hc to lq, minority off" in page
    assert f"{'AB'[wins.index(best)]}, {2 * best / sum(wins):.2f} times its share" in page
    assert page.count("<img") == 3
    assert [path.name for path in Path().iterdir()] == ["fair.html"]


def test_mirrored_openings_count_together_only_where_the_start_is_symmetric():
    for name, start in (("even", None), ("skew", tx.Position.start(starts="hc"))):
        selfplay.run(400, "random", start=start, max_turns=1, out=name)
    even, skew = report.measure("even"), report.measure("skew")
    assert (len(even.openings), len(skew.openings)) == (4, 8)
    assert ("i+", ("i-",)) in [(o.actions, o.mirrors) for o in even.openings]
    assert sum(opening.games for opening in even.openings) == 400
    assert "The runs differ in start (hl | hc), targets (lh | lq)." in report.as_text([even, skew])


def test_lead_changes_and_each_starts_wins_are_those_of_the_games():
    starts = [tx.Position.start(), tx.Position.start(starts="hc")]
    selfplay.run(60, "beginner", start=starts, out="run")
    found, changes, games = report.measure("run"), Counter(), list(selfplay.Dataset("run"))
    for game in games:
        leaders, now = [], game.start
        for action in game.actions:
            before, now = now, now.play(action)
            if now.winner is not None or (now.mover == 0 and before.mover == 1):
                leaders.append(tx.distance(now, 0) - tx.distance(now, 1))
        changes[sum(a * b < 0 for a, b in pairwise(filter(None, leaders)))] += 1
    assert found.lead_changes == changes
    assert found.starts[1].wins == [[g.winner for g in games[1::2]].count(s) for s in (0, 1)]
    assert starts[1].diagram() in report.as_text([found])

"""Reviews of many games, as one table."""

import csv
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import tactrics as tx
from support import played_out, run, run_json
from tactrics import selfplay

BOT = "search:depth=1"


def test_the_table_has_the_turns_of_the_single_reviews():
    games = [played_out(tx.Position.start(), seed=seed, turns=8) for seed in range(3)]
    found = tx.review(games, BOT, threads=2)
    singles = [
        (number, turn.turn, turn.seat, turn.loss, turn.verdict)
        for number, game in enumerate(games, 1)
        for turn in tx.review(game, BOT)
    ]
    assert [(r.game, r.turn, r.seat, r.loss, r.verdict) for r in found.turns] == singles
    assert [row.position for row in found.turns[:8]] == [str(t.position) for t in games[0].turns()]
    assert pl.from_arrow(found.to_arrow())["loss"].to_list() == [row[3] for row in singles]


def test_a_run_is_reviewed_into_a_file_and_the_weaker_bot_loses_more():
    selfplay.run(12, ["random", "sprint"], even_starts=True, max_turns=6, out="run")
    first, second = run_json("analyse", "run", "--bot", BOT, "--table", "turns.parquet")["summary"]
    assert (first["player"], second["player"], first["games"]) == ("random", "sprint", 12)
    assert first["loss"]["value"] > second["loss"]["value"]
    table = pd.read_parquet("turns.parquet")
    assert table.equals(tx.review("run", BOT).to_arrow().to_pandas())
    assert (len(table), set(table["game"])) == (72, set(range(12)))


def test_a_name_stays_text_in_csv():
    game = tx.Game.parse("1. i+ 2. k+ k+")
    game.tags.update(A="=1+1", B='a,"b"')
    game.save("game.tgn")
    assert run("analyse", "game.tgn", "--bot", BOT, "--table", "turns.csv").returncode == 0
    rows = csv.DictReader(Path("turns.csv").read_text("utf-8").splitlines())
    assert [row["player"] for row in rows] == ["'=1+1", 'a,"b"']


@pytest.mark.parametrize(
    "words", ["--table turns.csv", "run --table run/t.parquet", "run --table t"]
)
def test_a_table_that_cannot_be_written_is_refused(words):
    selfplay.run(2, out="run")
    assert run("analyse", *words.split()).returncode == 2


def test_the_explorers_scores_have_intervals_that_narrow():
    def width(games):
        selfplay.run(games, out=f"run{games}")
        turn = tx.Explorer(f"run{games}").turns(tx.Position.start())[0]
        assert turn.interval.low < turn.score < turn.interval.high
        return turn.interval.high - turn.interval.low

    assert width(4000) < width(40) / 5

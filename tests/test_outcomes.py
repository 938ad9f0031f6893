"""An outcome, a seat and a start are data: none is guessed from prose, and none is dropped."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import tactrics as tx
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, ROOT, files_of, run
from tactrics import selfplay
from tactrics.env import pettingzoo
from tactrics.session import FileStorage, Profile, Resign, Session, make_seats

PROSE = ["no draw was agreed", "Bob did not resign", "Bob resigned", "not on time", "no turn cap"]


@pytest.mark.parametrize("text", [*PROSE, "B forfeits: no", "home", ""])
@pytest.mark.parametrize("winner", [None, 0])
def test_text_never_decides_an_outcome(text, winner):
    stopped, resigned = (tx.Game(names=["Ann", "Bob"]) for _ in range(2))
    stopped.stop(text, winner)
    resigned.resign(0, text)
    for game, outcome in ((stopped, (winner, "abandoned")), (resigned, (1, "resignation"))):
        again = tx.Game.parse(str(game))
        assert game.outcome == again.outcome == tx.Outcome(*outcome)
        assert (again.tags["Termination"], again) == (text, game)


@pytest.mark.parametrize("head", ["", '[Format "1"]'])
@pytest.mark.parametrize(
    ("text", "reason", "loser"),
    [
        ("Bob did not resign", "abandoned", None),
        ("Bob never resigned", "abandoned", None),
        ("Bob resigned", "resignation", 1),
        ("B loses on time", "time", 1),
        ("B forfeits: it resigned", "forfeit", 1),
        ("Resignation", "resignation", None),
    ],
)
def test_a_record_without_an_ending_has_a_reason_only_by_formula(head, text, reason, loser):
    game = tx.Game.parse(f'{head}[B "Bob"] [Termination "{text}"] [Result "A"] 1. i+')
    assert (game.outcome, game.loser) == (tx.Outcome(0, reason), loser)


@pytest.mark.parametrize("ending", ["resignation A", "agreement", "cap", "sulking", "time C"])
def test_an_ending_that_does_not_fit_is_refused(ending):
    with pytest.raises(tx.NotationError, match="Ending"):
        tx.Game.parse(f'[Ending "{ending}"] [Result "A"] 1. i+')


def test_format_3_opens_whole_and_is_written_back_the_same():
    games = list(tx.read_games(DATA / "format-3.tgn"))
    assert [(game.outcome, game.loser) for game in games] == [
        (tx.Outcome(None, "abandoned"), None),
        (tx.Outcome(None, "time"), 2),
    ]
    tx.write_games("copy.tgn", games)
    assert Path("copy.tgn").read_bytes() == (DATA / "format-3.tgn").read_bytes()


@pytest.mark.parametrize(
    "tag",
    [
        f'[FEN "{tx.Position.start().play("i+")}"]',
        '[Format "2"] [fen "8/8/8/8/8/8/8/8 w - - 0 1"]',
        f'[StartPosition "{tx.Position.start(3)}"]',
        '[Starts "hc"]',
        '[Targets "l q"]',
        '[Preset "fair2"]',
        '[House "tempo=5"]',
        '[Handicap "2"]',
        '[MaxTurns "40"]',
        '[Variant "misere"]',
        '[Standoff "sudden death"]',
        '[TurnCap "soon"]',
    ],
)
def test_a_tag_that_sets_what_we_do_not_know_is_refused(tag):
    with pytest.raises(tx.NotationError, match="game 1, line 1"):
        tx.Game.parse(f"{tag}\n1. h+")


@pytest.mark.parametrize(
    "tag",
    ['[Board "2"]', '[Start "19:30"]', '[Opening "d-"]']
    + [f'[Format "1"] [{own}]' for own in ('Handicap "2"', 'Ending "happy"', 'Standoff "no"')],
)
def test_anybodys_own_tag_survives(tag):
    game = tx.Game.parse(f"{tag}\n1. h+")
    assert (len(game.tags), tx.Game.parse(str(game))) == (1, game)


@given(
    st.lists(
        st.tuples(st.booleans(), st.sampled_from(["", " *"]), st.booleans()), min_size=1, max_size=4
    ),
    st.sampled_from(["\n", "\n\n"]),
)
def test_a_game_without_moves_is_a_game_wherever_it_stands(games, gap):
    texts = [
        (f'[T{n} "x"]\n' if has_own else "")
        + f'[A "{n}"]\n[Result "*"]{gap}{"1. i+" if has_moves else ""}{result}\n'
        for n, (has_moves, result, has_own) in enumerate(games)
    ]
    Path("games.tgn").write_text("\n".join(texts))
    read = [
        (g.tags["A"], bool(g.actions), f"T{g.tags['A']}" in g.tags)
        for g in tx.read_games("games.tgn")
    ]
    assert read == [(str(n), has_moves, own) for n, (has_moves, _, own) in enumerate(games)]


@pytest.mark.parametrize("second", ['[A "y"]', '[Players "3"]\n[B "y"]', '\n[Result "*"]'])
def test_tags_below_the_last_game_can_be_another(second):
    Path("games.tgn").write_text(f'[A "x"]\n[Result "*"]\n1. i+\n{second}\n')
    assert [len(game.actions) for game in tx.read_games("games.tgn")] == [1, 0]


@pytest.mark.parametrize(
    "moves",
    ["# 1. i+\n# 2. k+ k+", "; i+ k+ k+", "{1. i+ 2. k+}", "# Game 1 1. i+ 2. k+", "\nAda turns i"],
)
def test_a_game_whose_moves_all_read_as_text_is_refused(moves):
    with pytest.raises(tx.NotationError, match=r"reads as moves|not an action"):
        tx.Game.parse(f'[A "Ada"]\n{moves}\n')
    assert tx.Game.parse('Puzzle one\n[A "Ada"]\n# try i+ first').actions == []


@pytest.mark.parametrize("name", ["my net.tnn", "Ann's  net.tnn"])
def test_a_saved_game_reopens_with_its_network(name, tmp_path, monkeypatch):
    shutil.copy(DATA.parents[1] / "rust/core/nets/duel.tnn", name)
    seats = make_seats(2, ["human", f"search:nodes=50,net={name}"], ["Me", "It"])
    record = str(Session(tx.Game(), seats).record())
    monkeypatch.chdir(tmp_path.parent)
    assert Session(tx.Game.parse(record)).seats == seats
    (tmp_path / name).unlink()
    with pytest.raises(tx.SettingError, match=r"seat B cannot play on.*--seats"):
        Session(tx.Game.parse(record))


def test_an_older_record_gets_the_spaces_of_its_path_back(tmp_path):
    shutil.copy(DATA.parents[1] / "rust/core/nets/duel.tnn", "a b.tnn")
    record = '[Format "1"] [B "search:net=a b.tnn"] [Seats "human search:net=ab.tnn"]'
    assert Session(tx.Game.parse(record)).people == [0]


def test_a_record_never_runs_code_and_never_seats_a_person_for_it():
    Path("trap.py").write_text("open('sprung', 'w')")
    Path("game.tgn").write_text('[Seats "human py:trap:Bot"] 1. i+')
    with pytest.raises(tx.SettingError, match="never runs"):
        Session(tx.Game.load("game.tgn"))
    assert "needs a terminal" in run("play", "game.tgn", "--seats", "human", "club").stderr
    assert not Path("sprung").exists()


@pytest.mark.parametrize(
    ("plain", "typed"), [("casual", " Casual"), ("quick:slip=0.3", "Quick: SLIP = .30")]
)
def test_a_bots_name_means_the_same_however_it_is_typed(plain, typed):
    found = []
    for place, name in enumerate((plain, typed)):
        selfplay.run(70, name, out=f"run{place}")
        session = Session(tx.Game(), make_seats(2, ["Human", name]), FileStorage("game.tgn"))
        session.apply(0, Resign())
        trial = tx.balance(starts="hl", bots=name, games=2).setups[0].trials[0]
        found.append((files_of(f"run{place}"), Profile().count_game(session, 0), trial))
    assert found[0] == found[1]


def test_each_seat_has_one_colour_everywhere():
    from tactrics.tui.looks import PAINTS

    start, colours = tx.Position.start(6), [seat.colour for seat in make_seats(6)]
    env = pettingzoo.env(players=6, render_mode="rgb_array")
    env.reset()
    fills = [part.split('"')[3] for part in start.svg().split("<polygon")[1:]]
    style = (ROOT / "python/tactrics/server/page/styles/style.css").read_text()
    for seat, colour in enumerate(colours):
        assert fills[start.routers(seat)[0]] == PAINTS[colour]
        assert f".{colour} {{\n  --seat:" in style
    # B starts at the top left corner.
    assert np.array_equal(env.render()[35, 132], list(bytes.fromhex(PAINTS["black"][1:])))
    game = Session(tx.Game(), make_seats(2, colours=["green", "grey"])).game
    assert PAINTS["grey"] in game._repr_svg_()

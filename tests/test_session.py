"""A session, with no screen."""

import pickle
from pathlib import Path

import pytest
import tactrics as tx
from support import middle, python, shuffling
from tactrics.session import (
    AnswerDraw,
    Confirm,
    Confirmed,
    DrawDeclined,
    DrawOffered,
    Ended,
    FileStorage,
    OfferDraw,
    Play,
    Played,
    Redo,
    Resign,
    SaveFailed,
    Session,
    Stalled,
    TakenBack,
    Undo,
    make_seats,
)


class Shelf(list):
    keep = list.append


def session_of(game, *whos, **options):
    return Session(game, make_seats(len(whos), whos), **options)


def spin(session, seat):
    """Uses up a turn of four actions without changing the board."""
    return [event for sign in "+-+-" for event in session.apply(seat, Play("hl"[seat] + sign))]


def test_it_needs_no_textual():
    assert python("import sys, tactrics.session; print('textual' in sys.modules)") == "False"


def test_commands_give_events_and_the_storage_gets_each_turn():
    shelf = Shelf()
    session = session_of(tx.Game(), "human", "club", storage=shelf, now=lambda: 45 * 86400.0)
    assert session.apply(0, Play("i+")) == [Played(0, tx.Action("i+"))]
    assert (session.thinking(), session.unconfirmed) == (None, True)
    assert session.apply(0, Confirm()) == [Confirmed(0)]
    answer = session.let_bots_play()
    assert {event.seat for event in answer} == {1}
    assert shelf[-1] == session.game
    assert session.game.tags["Date"].startswith("1970-02")
    assert session.apply(0, Undo()) == [TakenBack(1 + len(answer))]
    assert session.apply(0, Redo())[1:] == answer


@pytest.mark.parametrize(
    ("seat", "command", "message"),
    [
        (1, Play("k+"), "Red's turn"),
        (0, Play("a+"), "no router"),
        (0, Confirm(), "must turn a tower"),
        (0, Undo(), "nothing to undo"),
        (1, Undo(), "Only a person"),
        (1, OfferDraw(), "Red's turn"),
        (1, AnswerDraw(True), "No offer"),
    ],
)
def test_a_refused_command_changes_nothing(seat, command, message):
    session = session_of(tx.Game(), "human", "club")
    before = session.record()
    with pytest.raises(tx.IllegalActionError, match=message):
        session.apply(seat, command)
    assert session.record() == before


def test_resigning_twice_does_not_flip_the_result():
    session = session_of(tx.Game(), "human", "human")
    assert session.apply(0, Resign()) == [Ended(tx.Outcome(1, "resignation"))]
    for seat in (0, 1):
        with pytest.raises(tx.IllegalActionError, match="over"):
            session.apply(seat, Resign())
    assert session.game.winner == 1


@pytest.mark.parametrize(
    ("limits", "reason"), [({"max_turns": 2}, "cap"), ({"standoff": "draw:1"}, "standoff")]
)
def test_limits_outlast_undo_resume_and_a_rematch(limits, reason):
    session = session_of(shuffling(1, **limits), "human", "human", storage=FileStorage("a.tgn"))
    spin(session, 1)
    session = Session(tx.Game.load("a.tgn"))
    assert (session.unconfirmed, session.is_over) == (True, False)
    for _ in range(2):
        session.apply(1, Undo())
        session.apply(1, Redo())
        assert session.apply(1, Confirm())[-1] == Ended(tx.Outcome(None, reason))
    again = session.rematch().game
    assert (again.max_turns, again.standoff) == (session.game.max_turns, session.game.standoff)


def test_resigning_in_a_last_turn_that_is_not_confirmed_counts():
    session = session_of(shuffling(1, standoff="draw:1"), "human", "human")
    spin(session, 1)
    assert session.apply(1, Resign()) == [Ended(tx.Outcome(0, "resignation"))]


def test_a_users_bot_is_made_once_and_its_fault_is_an_error():
    Path("tiring.py").write_text(
        "import tactrics as tx\n"
        "made = []\n"
        "class Bot:\n"
        "    def __init__(self): made.append(self); self.turns = 0\n"
        "    def choose(self, game):\n"
        "        self.turns += 1\n"
        "        assert self.turns < 3, 'tired'\n"
        "        return tx.make_bot('quick').choose(game)\n"
    )
    session = session_of(tx.Game(), "py:tiring:Bot", "casual")
    with pytest.raises(tx.BotError, match="tired"):
        session.let_bots_play()
    assert len(__import__("tiring").made) == 1
    assert not session.is_over


def test_a_rulebook_game_says_once_that_it_has_stalled():
    session = session_of(shuffling(19), "human", "human")
    assert spin(session, 1)[-1] != Stalled(10)
    assert session.apply(1, Confirm())[-1] == Stalled(10)
    assert Stalled(10) not in spin(session, 0) + session.apply(0, Confirm())
    assert not session_of(shuffling(25, standoff="draw:50"), "human", "human").is_stalled


def test_a_draw_needs_every_seat_and_play_withdraws_the_offer():
    session = session_of(tx.Game(tx.Position.start(3)), *["human"] * 3)
    assert session.apply(0, OfferDraw()) == [DrawOffered(0)]
    assert session.apply(1, AnswerDraw(True)) == []
    assert session.apply(2, AnswerDraw(False)) == [DrawDeclined(2)]
    session.apply(0, OfferDraw())
    session.apply(0, Play("i+"))
    assert session.undecided == []
    session.apply(0, Undo())
    session.apply(0, OfferDraw())
    session.apply(2, AnswerDraw(True))
    assert session.apply(1, AnswerDraw(True)) == [Ended(tx.Outcome(None, "agreement"))]
    assert tx.Game.parse(str(session.record())).outcome.is_draw


@pytest.mark.parametrize(
    ("game", "accepts"),
    [
        (tx.Game(), False),
        (tx.Game(middle("BBB...AA.AA/BBB......AA", "ll 5 0 off")), True),
        (tx.Game(middle("AAA...BB.BB/AAA......BB", "ll 5 0 off")), False),
        (shuffling(12), True),
    ],
    ids=["level and fresh", "lost", "won", "level and stuck"],
)
def test_a_bot_answers_a_draw_on_the_merits(game, accepts):
    session = session_of(game.copy(), "human", "beginner")
    session.apply(0, OfferDraw())
    expected = Ended(tx.Outcome(None, "agreement")) if accepts else DrawDeclined(1)
    assert session.let_bots_play() == [expected]


def test_a_failing_storage_makes_one_event_and_the_game_goes_on():
    Path("file").touch()
    session = session_of(shuffling(0), "human", "human", storage=FileStorage("file/a.tgn"))
    events = spin(session, 0) + session.apply(0, Confirm()) + spin(session, 1)
    assert [type(event) for event in events].count(SaveFailed) == 1
    assert pickle.loads(pickle.dumps(session)).record() == session.record()

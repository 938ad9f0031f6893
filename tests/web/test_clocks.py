"""No time appears, vanishes or stands, whatever happens at a table or to its server."""

import asyncio
import json
import os
import resource
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import psutil
import pytest
import tactrics as tx
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import until
from tactrics.play.protocol import Rematch
from tactrics.play.refereed import AnswerTakeBack, OfferTakeBack
from tactrics.server.lobby import Lobby
from tactrics.server.seating import seating_of
from tactrics.session import AnswerStandIn, Confirm, Play, Undo

SEATS = st.integers(0, 2)


class Tables(RuleBasedStateMachine):
    """The server without its sockets, on the test's clock, beside a plain model of the time."""

    @initialize(players=st.integers(2, 3), seconds=st.sampled_from([4, 20]), gain=st.integers(0, 3))
    def open(self, players, seconds, gain):
        from tactrics.server import uptime

        self.stack, self.running, self.loop = ExitStack(), ExitStack(), asyncio.new_event_loop()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.now, self.is_full = 0.0, False
        fake = SimpleNamespace(monotonic=lambda: self.now)
        self.stack.enter_context(mock.patch.object(uptime, "time", fake))
        self.players, self.first, self.gain = players, [float(seconds)] * players, gain
        self.start_server()
        setup = seating_of(
            json.dumps({"seats": ["human"] * players, "clock": f"{seconds}+{gain}"}).encode(), {}
        )
        made = self.run(self.lobby.make(setup))
        self.tokens = made["tokens"]
        self.begin(made["table"])

    def begin(self, table):
        self.id, self.left, self.past = table, self.first.copy(), [self.first.copy()]
        self.has_started, self.loser, self.wishes = False, None, set()

    def start_server(self):
        from tactrics.server import store
        from tactrics.server.limits import Limits

        kept = self.running.enter_context(store.opened(self.folder))
        commit = kept._commit
        kept._commit = lambda lines: "the disk is full" if self.is_full else commit(lines)
        self.lobby, self.guests = Lobby(kept, Limits()), {}
        self.run(self.lobby.tick())

    def teardown(self):
        if hasattr(self, "loop"):
            self.running.close()
            self.loop.close()
            self.stack.close()

    def run(self, work):
        found = self.loop.run_until_complete(work)
        while tasks := asyncio.all_tasks(self.loop):
            self.loop.run_until_complete(asyncio.wait(tasks))
        return found

    @property
    def mover(self):
        return (len(self.past) - 1) % self.players

    def sit(self, seat):
        if seat not in self.guests:
            visit = ExitStack()
            table = visit.enter_context(self.lobby.visiting(self.id))
            token = None if seat is None else self.tokens[seat]
            self.guests[seat] = visit, table, self.run(table.admit(token))
        return self.guests[seat][1]

    def state(self):
        """As a watcher who comes by gets it."""
        self.sit(None)
        outbox = self.guests[None][2].outbox
        state = [json.loads(outbox.get_nowait()) for _ in range(2)][1]
        self.leave(None)
        return state

    def obey(self, seat, command):
        table = self.sit(seat)
        try:
            self.run(table.obey(seat, table.sitting.commands[seat] + 1, command))
        except tx.IllegalActionError:
            return False
        except tx.DataError:
            assert self.is_full
            return False
        return True

    @rule(seat=SEATS)
    def leave(self, seat):
        if seat in self.guests:
            visit, table, guest = self.guests.pop(seat)
            self.run(table.see_off(guest))
            visit.close()
            self.wishes.discard(seat)

    @rule(choice=st.integers(0, 40))
    def act(self, choice):
        if legal := [action for action in self.state()["legal"] if action != "end"]:
            self.obey(self.mover, Play(legal[choice % len(legal)]))

    @rule()
    def undo(self):
        self.obey(self.mover, Undo())

    @rule(turns=st.integers(1, 3))
    def hand_on(self, turns):
        for choice in range(turns):
            self.act(choice)
            if self.obey(self.mover, Confirm()):
                self.left[self.mover] += self.gain if self.has_started else 0
                self.past.append(self.left.copy())
                self.has_started |= len(self.past) > self.players

    @rule(seat=SEATS, accept=st.booleans())
    def take_back(self, seat, accept):
        if self.is_full or not self.obey(seat := seat % self.players, OfferTakeBack()):
            return
        self.wait(1)
        others = [other for other in range(self.players) if other != seat]
        if all([self.obey(other, AnswerTakeBack(accept)) for other in others]) and accept:  # noqa: C419
            self.past.pop()
            while self.mover != seat:
                self.past.pop()
            self.left = self.past[-1].copy()

    @rule(beats=st.integers(1, 6))
    def wait(self, beats):
        for _ in range(beats):
            self.now += 0.5
            self.run(self.lobby.tick())
            if self.has_started and self.loser is None and not self.is_full:
                self.left[self.mover] = max(self.left[self.mover] - 0.5, 0)
                self.loser = None if self.left[self.mover] else self.mover
                if self.loser is not None and self.players > 2:
                    assert self.obey((self.loser + 1) % self.players, AnswerStandIn(False))

    @rule(down=st.integers(0, 1000))
    def kill_and_restart(self, down):
        self.running.close()
        self.now, self.wishes = self.now + down, set()
        self.start_server()

    @rule()
    def fill_or_clear_the_disk(self):
        self.is_full = not self.is_full
        self.run(self.lobby.tick())

    @precondition(lambda self: self.loser is not None)
    @rule(seat=SEATS)
    def ask_for_a_rematch(self, seat):
        if self.obey(seat := seat % self.players, Rematch()):
            self.wishes.add(seat)
        following = self.state()["next"]
        assert bool(following) == (len(self.wishes) == self.players)
        if following:
            for present in list(self.guests):
                self.leave(present)
            self.tokens = self.tokens[self.loser :] + self.tokens[: self.loser]
            self.begin(following)

    @invariant()
    def the_clocks_are_the_models(self):
        # What is stored comes first: looking at a table must not be what ends its game.
        assert (self.lobby.stored(self.id).stage == "finished") == (self.loser is not None)
        state, runs = self.state(), self.has_started and self.loser is None and not self.is_full
        assert state["time"]["seconds"] == pytest.approx(self.left)
        assert state["time"]["ticking"] == (self.mover if runs else None)
        assert (state["outcome"] and state["outcome"]["loser"]) == self.loser
        assert set(state["rematch"]) == self.wishes


TestTables = Tables.TestCase
TestTables.settings = settings(max_examples=25, stateful_step_count=50)


def test_a_take_back_puts_both_clocks_back(server):
    _, ada, ben = server.seated(clock="39+90")
    for client, actions in ((ada, "i+"), (ben, "k+"), (ada, "h+")):
        client.turn(actions)
    assert ben.sync()["time"]["seconds"][0] > 120
    ada.does("offer-take-back")
    time.sleep(0.2)
    ben.does("answer-take-back", accept=True)
    own, other = ben.sync()["time"]["seconds"]
    assert (30 < own <= 39, other) == (True, 39)


def test_after_a_take_back_to_the_opening_a_clock_still_runs_out(server):
    _, ada, ben = server.seated(clock="2+0")
    ada.turn("i+")
    ben.turn("k+")
    ada.does("offer-take-back")
    ben.does("answer-take-back", accept=True)
    assert (ben.state["turn"], ben.state["time"]["ticking"]) == (1, 0)
    assert ben.wait(lambda state: state["outcome"])["outcome"]["reason"] == "time"


def lost_on_time(server, table):
    return tx.Game.parse(server.record(table)).outcome == tx.Outcome(1, "time")


def test_after_a_restart_a_clock_runs_out_though_nobody_comes(serve):
    server = serve()
    table, ada, ben = server.seated(clock="2+0")
    ada.turn("i+")
    ben.turn("k+")
    server.kill()
    server.start()
    until(lambda: time.sleep(0.1) or lost_on_time(server, table))


def test_a_bot_moves_in_a_timed_game_that_its_opponent_has_left(server):
    table, ada = server.seated(seats=["human", "master"], clock="1+0")
    ada.turn("i+")
    ada.wait(lambda state: state["turn"] == 3)
    ada.turn("h+")
    ada.socket.close()
    until(lambda: time.sleep(0.1) or lost_on_time(server, table))


def test_a_rematch_cannot_be_accepted_once_its_asker_has_left(server):
    _, ada, ben = server.seated()
    ada.does("resign")
    ada.does("rematch")
    ada.socket.close()
    ben.wait(lambda state: state["outcome"] and not state["seats"][0]["present"])
    ben.does("rematch")
    assert (ben.state["rematch"], ben.state["next"]) == ([1], None)


def test_only_a_bot_that_is_thinking_holds_a_place(serve):
    server = serve("--limit", "bot_tables=1")
    for _ in range(3):
        _, ada = server.seated(seats=["human", "casual"], clock="10000+0")
        ada.turn("i+")
        assert ada.wait(lambda state: state["turn"] == 3)["time"]["ticking"] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limits")
def test_nobody_loses_on_time_while_the_disk_is_full(serve):
    server = serve()
    _, ada, ben = server.seated(clock="2+0")
    ada.turn("i+")
    ben.turn("k+")
    process, unlimited = psutil.Process(server.process.pid), resource.RLIM_INFINITY
    process.rlimit(resource.RLIMIT_FSIZE, (2000, unlimited))
    assert "cannot save" in ada.tries("play", action="h+")
    assert ada.state["time"]["ticking"] is None
    time.sleep(2.5)
    process.rlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert ada.wait(lambda state: state["time"]["ticking"] == 0 or state["outcome"])
    ada.turn("h+")


def test_nobody_loses_on_time_while_the_server_is_suspended(serve):
    server = serve()
    _, ada, ben = server.seated(clock="3+0")
    ada.turn("i+")
    ben.turn("k+")
    os.kill(server.process.pid, signal.SIGSTOP)
    time.sleep(3.2)
    os.kill(server.process.pid, signal.SIGCONT)
    ada.turn("h+")

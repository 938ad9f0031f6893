"""The server under load from this process, beside a relay that only passes messages on."""

import asyncio
import gc
import json
import random
import resource
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import numpy as np
import psutil
import tactrics as tx
from measuring import COMMAND, chosen, heading, row
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import ServerConnection, serve

TABLES, BOT_TABLES, SECONDS, GAMES = 500, 20, 60, 10_000
Message = dict[str, Any]


@contextmanager
def started(*words: object) -> Iterator[tuple[str, psutil.Process]]:
    with subprocess.Popen(
        list(map(str, words)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip(), psutil.Process(process.pid)
        finally:
            process.kill()


@contextmanager
def server(*limits: str) -> Iterator[tuple[str, psutil.Process]]:
    with (
        TemporaryDirectory(dir=Path(__file__).parent) as folder,  # /tmp may never touch a disk.
        started(*COMMAND, "serve", "--port", 0, "--data", folder, *limits) as found,
    ):
        yield found


def fetch(url: str, body: Message | None = None) -> bytes:
    with urlopen(url, None if body is None else json.dumps(body).encode()) as answer:
        return bytes(answer.read())


class Seat:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self._numbers = socket, count(1)

    async def send(self, command: Message) -> None:
        await self.socket.send(json.dumps(command | {"n": next(self._numbers)}))

    async def hear(self, kind: str) -> Message:
        while (message := json.loads(await self.socket.recv()))["type"] != kind:
            assert message["type"] != "refused", message
        return dict(message)


@asynccontextmanager
async def table(url: str, *whos: str) -> AsyncIterator[list[Seat]]:
    """A new table's people, seated. With no `whos`, two ends of the relay."""
    made: Message = {"table": random.random(), "tokens": "ab"}
    if whos:
        made = json.loads(await asyncio.to_thread(fetch, f"{url}api/v1/tables", {"seats": whos}))
    async with AsyncExitStack() as stack:
        seats = list[Seat]()
        for token in filter(None, made["tokens"]):
            address = f"ws{url[4:]}api/v1/tables/{made['table']}/socket"
            seats.append(Seat(await stack.enter_async_context(connect(address, proxy=None))))
            if whos:
                await seats[-1].socket.send(json.dumps({"type": "hello", "token": token}))
                for seat in seats:
                    await seat.hear("state")
        yield seats


def commands(turn: list[tx.Action] | tuple[tx.Action, ...]) -> list[Message]:
    plays: list[Message] = [{"type": "play", "action": str(a)} for a in turn if a.tower]
    return [*plays, {"type": "confirm"}]


def script(seed: int, length: int) -> list[tuple[int, Message]]:
    """The first commands of a random game, each with its seat."""
    game, bot, found = tx.Game(), tx.make_bot("random", seed), list[tuple[int, Message]]()
    while len(found) < length:
        seat, turn = game.position.mover, bot.choose(game)
        found += ((seat, command) for command in commands(turn))
        for action in turn:
            game.play(action)
    return found[:length]


async def act(seats: list[Seat], seat: int, command: Message) -> float:
    """The seconds until the other seat has seen it."""
    began = time.perf_counter()
    await seats[seat].send(command)
    await seats[1 - seat].hear("state")
    took = time.perf_counter() - began
    await seats[seat].hear("done")
    return took


async def play_master(url: str, replies: list[float]) -> None:
    """Answers at once, so that the bot never rests."""
    while True:
        async with table(url, "human", "master") as [seat]:
            game = tx.Game()
            while not game.outcome:
                for command in commands(turn := tx.make_bot("greedy", 0).choose(game)):
                    await seat.send(command)
                    await seat.hear("done")
                began = time.perf_counter()
                reply = [step["action"] for step in (await seat.hear("state"))["steps"]]
                replies.append(time.perf_counter() - began)
                for action in [*turn, *reply]:
                    game.play(action)


async def load(name: str, url: str, process: psutil.Process, *whos: str, bots: int = 0) -> None:
    waits, replies = list[float](), list[float]()

    async def keep_acting(seats: list[Seat], plan: list[tuple[int, Message]], at: float) -> None:
        for second, (seat, command) in enumerate(plan):
            await asyncio.sleep(at + second - time.perf_counter())
            waits.append(await act(seats, seat, command))

    async with AsyncExitStack() as stack:
        tables = [await stack.enter_async_context(table(url, *whos)) for _ in range(TABLES)]
        plans = [script(seed, SECONDS) for seed in range(TABLES)]
        gc.freeze()
        playing = [asyncio.create_task(play_master(url, replies)) for _ in range(bots)]
        process.cpu_percent()
        moments = (time.perf_counter() + 1 + random.random() for _ in tables)
        await asyncio.gather(*map(keep_acting, tables, plans, moments))
        busy, megabytes = process.cpu_percent(), process.memory_info().rss / 1e6
        assert all(task.cancel() for task in playing), "a table with a bot has failed"
    figures = (f"{1000 * wait:.1f} ms" for wait in np.percentile(waits, [50, 99, 100]))
    reply = f"{np.median(replies):.1f} s" if replies else ""
    row(name, *figures, f"{busy:.0f}%", f"{megabytes:.0f} MB", reply)


def latency() -> None:
    heading("Load", "Median", "99th percentile", "Worst", "CPU", "Memory", "`master` replies in")
    with started(sys.executable, __file__, "--relay") as found:
        asyncio.run(load("a bare relay", *found))
    for name, bots in ((f"{TABLES} tables", 0), (f"and {BOT_TABLES} with `master`", BOT_TABLES)):
        with server() as found:
            asyncio.run(load(name, *found, "human", "human", bots=bots))


def memory() -> None:
    """Each game is eight commands and a resignation."""

    async def play(url: str, seeds: Iterator[int]) -> None:
        for seed in seeds:
            async with table(url, "human", "human") as seats:
                for seat, command in [*script(seed, 8), (0, {"type": "resign"})]:
                    await act(seats, seat, command)

    async def play_all(url: str, seeds: Iterator[int]) -> None:
        await asyncio.gather(*(play(url, seeds) for _ in range(50)))

    heading("Finished games", "Memory")
    with server("--limit", "requests=100000") as (url, process):
        for first, last in ((0, GAMES // 10), (GAMES // 10, GAMES)):
            asyncio.run(play_all(url, iter(range(first, last))))
            row(f"{last:,}", f"{process.memory_info().rss / 1e6:.0f} MB")


def length() -> None:
    """What an action costs early in a game, and late in it."""

    async def play(url: str) -> list[float]:
        waits, turn = defaultdict[int, list[float]](list), 1
        async with table(url, "human", "human") as seats:
            for seat, command in script(0, 2400):
                waits[turn].append(await act(seats, seat, command))
                turn += command["type"] == "confirm"
        spans = (range(first, first + 30) for first in (5, 500))
        return [float(np.median([wait for k in span for wait in waits[k]])) for span in spans]

    heading("From turn 5", "From turn 500", "Ratio")
    with server("--limit", "messages=100000") as (url, _):
        early, late = np.median([asyncio.run(play(url)) for _ in range(5)], axis=0)
    row(f"{1000 * early:.2f} ms", f"{1000 * late:.2f} ms", f"{late / early:.2f}")


def page() -> None:
    """A new browser profile each time, so that nothing is cached."""
    from playwright.sync_api import sync_playwright

    ready = "document.querySelector('.board .router') && performance.now()"
    sent = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
    heading("Page", "Sent", "Board ready, median of 7")
    with server() as (url, _), sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-headless-shell")
        browser = playwright.chromium.launch(executable_path=program)
        made = json.loads(fetch(f"{url}api/v1/tables", {"seats": ["human", "level1"]}))
        for name, path in (("home", ""), ("a game", f"t/{made['table']}#{made['tokens'][0]}")):
            found = []
            for _ in range(7):
                with browser.new_context(locale="de") as context:
                    (tab := context.new_page()).goto(url + path, wait_until="commit")
                    wait = tab.wait_for_function(f"() => {ready}").json_value()
                    found.append((tab.evaluate(sent), wait))
            size, wait = np.median(found, axis=0)
            row(name, f"{size / 1000:.0f} kB", f"{wait:.0f} ms")


async def relay() -> None:
    ends: dict[str, list[ServerConnection]] = {}

    async def pass_on(socket: ServerConnection) -> None:
        assert socket.request
        (both := ends.setdefault(socket.request.path, [])).append(socket)
        async for _ in socket:
            for end in both:
                await end.send('{"type": "state"}')
            await socket.send('{"type": "done"}')

    async with serve(pass_on, "127.0.0.1", 0, compression=None) as listening:
        print(f"http://127.0.0.1:{next(iter(listening.sockets)).getsockname()[1]}/", flush=True)
        await listening.serve_forever()


if __name__ == "__main__":
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))
    if sys.argv[1:] == ["--relay"]:
        asyncio.run(relay())
    chosen({part.__name__: part for part in (latency, memory, length, page)})

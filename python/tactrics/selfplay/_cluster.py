"""Shards played by Dask workers."""

import pickle
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from tactrics import _dask, _native
from tactrics._entrants import Entrant, entrants
from tactrics.bots import Tick
from tactrics.errors import ClusterError, NotationError
from tactrics.selfplay._header import Header
from tactrics.selfplay._playing import runner
from tactrics.selfplay._shards import encode


def _play(packed: bytes, stored: bool, header: Header) -> tuple[_native.Games, bytes]:
    games = runner(header.settings, _unpacked(packed), 1).play(header.first, header.end, None)
    return games, encode(games, header) if stored else b""


def _unpacked(packed: bytes) -> list[Entrant]:
    """The client's bots on a worker, which must have the same ones."""
    worker = _dask.worker()
    try:
        theirs: list[Entrant] = pickle.loads(packed)
        ours = entrants([bot.given for bot in theirs])
    except (ImportError, AttributeError, NotationError) as error:
        raise ClusterError(
            f"{worker} cannot load a bot that the client can ({error}): "
            "put its module or its network on every worker; client.upload_file sends a module"
        ) from None
    for here, there in zip(ours, theirs, strict=True):
        if here.name != there.name:
            raise ClusterError(f"{worker} has the bot {here.name}, and the client {there.name}")
    return ours


def shards(
    client: Any, headers: Iterator[Header], bots: Sequence[Entrant], stored: bool, tick: Tick
) -> Iterator[tuple[Header, _native.Games, bytes]]:
    """Each shard as it is finished."""
    # As plain bytes, so that a worker that lacks a bot's module can say so itself.
    work = partial(_play, _dask.pickled(bots), stored)
    for header, (games, data) in _dask.results(client, work, headers, tick):
        yield header, games, data

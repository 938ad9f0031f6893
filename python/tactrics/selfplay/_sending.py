"""Bots on their way to a Dask worker, which must have the same ones."""

import pickle
from collections.abc import Sequence

from tactrics import _dask
from tactrics._entrants import Entrant, entrants
from tactrics.errors import ClusterError, NotationError


def packed(bots: Sequence[Entrant]) -> bytes:
    """As plain bytes, so that a worker that lacks a bot's module can say so itself."""
    return _dask.pickled(bots)


def unpacked(data: bytes) -> list[Entrant]:
    worker = _dask.worker()
    try:
        theirs: list[Entrant] = pickle.loads(data)
        ours = entrants([bot.given for bot in theirs])
    except (ImportError, AttributeError, NotationError) as error:
        raise ClusterError(
            f"{worker} cannot load a bot that the client can ({error}): "
            "put its module or its network on every worker; client.upload_file sends a module"
        ) from None
    for here, there in zip(ours, theirs, strict=True):
        if here.name != there.name:
            raise ClusterError(f"{worker} has the bot {here.name}, and the client {there.name}")
        # Data may differ: a bot that has been sent need not pickle to the same bytes again.
        for part in here.fingerprint.keys() - {"data"}:
            if here.fingerprint[part] != there.fingerprint.get(part):
                raise ClusterError(f"the {part} of {here.name} on {worker} is not the client's")
    return ours

"""From games to the bytes of a Parquet shard. docs/code/formats.md defines it."""

import json
from typing import Any

import numpy as np

from tactrics import _native
from tactrics._util.extras import extra
from tactrics.game import Reason
from tactrics.selfplay._arrow import array, lists, rows, strings
from tactrics.selfplay._header import Header
from tactrics.selfplay._playing import COLUMNS

with extra("data"):
    import pyarrow as pa
    import pyarrow.parquet as pq

KEY = b"tactrics"
REASONS = [reason.value for reason in Reason]

_NESTED = ["policy.list.element.list.element", "distances.list.element.list.element"]


def _columns(games: _native.Games, header: Header) -> dict[str, Any]:
    core = {name: np.frombuffer(data, COLUMNS[name]) for name, data in games.columns().items()}
    settings, winners, turns, chances = (
        header.settings,
        core["winners"],
        core["turns"],
        core["chances"],
    )
    players, starts, places = settings.start.players, [str(settings.start)], 0 * core["turns"]
    if settings.has_many_starts:
        used, places = np.unique(core["start_indices"], return_inverse=True)
        states = games.starts()
        starts = [str(states[index].position) for index in used.tolist()]
    columns = {
        "game": array(core["numbers"]),
        "start": strings(starts, places),
        "actions": lists(core["ends"], array(core["actions"])),
        "winner": array(winners, winners >= 0),
        "turns": array(turns),
    }
    if settings.values:
        columns["values"] = lists(turns.cumsum(), array(chances, ~np.isnan(chances)))
    columns["reason"] = strings(REASONS, core["reasons"])
    columns["yielded"] = array(core["yielded"] > 0)
    if settings.has_random_actions:
        columns["random"] = lists(core["ends"], array(core["random"] > 0))
    if "policy" in settings.columns:
        columns["policy"] = lists(core["ends"], rows(array(core["targets"]), settings.start.slots))
    if "bots" in settings.columns:
        names = strings(settings.bots, np.tile(np.arange(players), len(games)))
        columns["bots"] = rows(names.dictionary_decode(), players)
    if "distances" in settings.columns:
        distances = array(np.frombuffer(games.distances(), np.uint8))
        columns["distances"] = lists(turns.cumsum(), rows(distances, players))
    return columns


def encode(games: _native.Games, header: Header) -> bytes:
    columns = _columns(games, header)
    stored = {"release": header.releases[-1], "settings": header.settings.as_dict()}
    table = pa.Table.from_arrays([*columns.values()], [*columns])
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression=dict.fromkeys([*_NESTED, "random.list.element"], "zstd"),
        use_dictionary=["start", "winner", "turns", "reason", "bots.list.element", *_NESTED],
        column_encoding=dict.fromkeys(["game", "actions.list.element"], "DELTA_BINARY_PACKED"),
        write_statistics=["game", "winner", "turns"],
        write_page_checksum=True,
        store_schema=False,  # so that other readers see words as plain strings
    ) as writer:
        # Arrow widens each chunk to 8 bytes an action. Small chunks leave the bots their caches.
        writer.write_table(pa.Table.from_batches(table.to_batches(1024), table.schema))
        writer.add_key_value_metadata({KEY: json.dumps(header._asdict() | stored)})
    return bytes(sink.getvalue())

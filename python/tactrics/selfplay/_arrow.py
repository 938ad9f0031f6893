"""Between NumPy and Arrow, without `pa.array` and `to_numpy`, which would import pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tactrics._util.extras import extra

with extra("data"):
    import pyarrow as pa


def array(values: Any, valid: Any = None) -> Any:
    def bits(flags: Any) -> Any:
        return pa.py_buffer(np.packbits(flags, bitorder="little"))

    data = bits(values) if values.dtype == bool else pa.py_buffer(values)
    buffers = [None if valid is None else bits(valid), data]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def lists(ends: Any, values: Any) -> Any:
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    kind = pa.list_(pa.field("element", values.type, nullable=values.type != pa.uint8()))
    return pa.ListArray.from_arrays(array(offsets), values, kind)


def rows(values: Any, width: int) -> Any:
    """The values in lists of `width`."""
    return lists(np.arange(width, len(values) + 1, width), values)


def strings(words: Sequence[str], codes: Any) -> Any:
    """For each code, the word at that place."""
    offsets = np.cumsum([0, *(len(word.encode()) for word in words)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer("".join(words).encode())]
    listed = pa.Array.from_buffers(pa.string(), len(words), buffers)
    return pa.DictionaryArray.from_arrays(array(codes.astype(np.int32)), listed)


def numbers(column: Any, kind: Any, null: float = -1) -> Any:
    """A column of numbers or flags, with `null` where it has none."""

    def bits(buffer: Any) -> Any:
        packed = np.frombuffer(buffer or b"", np.uint8)
        return np.unpackbits(packed, count=len(column), bitorder="little")

    mask, data = column.buffers()
    if column.type == pa.bool_():
        values = bits(data).astype(kind)
    elif column.type == pa.from_numpy_dtype(kind):
        values = np.frombuffer(data or b"", kind, len(column))
    else:
        raise ValueError(f"a column holds {column.type}")
    return np.where(bits(mask), values, kind(null)) if column.null_count else values


def words(column: Any) -> tuple[list[str], Any]:
    """The words of a column that was read as a dictionary, and each row's place among them."""
    if column.null_count:
        raise ValueError("a column of words has a null")
    return column.dictionary.to_pylist(), numbers(column.indices, np.int32)

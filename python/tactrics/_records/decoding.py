"""From the bytes that people save to lines of text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from tactrics._files import StrPath
from tactrics._records.record import MAX_LINE
from tactrics.errors import NotationError

_OTHER_FILES = {
    b"\x1f\x8b": "a gzip file; unpack it first",
    b"BZh9": "a bzip2 file; unpack it first",
    b"\xfd7zXZ": "an xz file; unpack it first",
    b"\x28\xb5\x2f\xfd": "a zstd file; unpack it first",
    b"PK\x03\x04": "a zip file or a word processor's document",
    b"PAR1": "a Parquet file; `tactrics export` turns its folder into records",
    b"%PDF": "a PDF file",
    b"{\\rtf": "a rich text file; save it as plain text",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tactrics-windows-1252", _as_windows_1252)


def _encoding(head: bytes) -> str:
    for magic, kind in _OTHER_FILES.items():
        if head.startswith(magic):
            raise NotationError(f"not a game record but {kind}")
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero halves of its ASCII characters.
    for zeros, letters, encoding in ((1, 0, "utf-16-le"), (0, 1, "utf-16-be")):
        if (
            head[zeros::2].count(0) > len(head) // 4
            and head[letters::2].count(0) <= len(head) // 16
        ):
            return encoding
    return "utf-8"


def decoded(file: BinaryIO, head: bytes) -> TextIO:
    """The text of a stream that begins with `head`."""
    encoding = _encoding(head[:256])
    errors = "tactrics-windows-1252" if encoding == "utf-8" else "strict"
    return io.TextIOWrapper(file, encoding, errors)


@contextmanager
def opened(path: StrPath) -> Iterator[TextIO]:
    """A file's text, in whatever encoding it has. A fault in what it says names the file."""
    with open(path, "rb") as file:
        try:
            with decoded(file, file.peek(256)) as text:
                yield text
        except NotationError as error:
            raise type(error)(f"{path}: {error}") from None


def lines(text: TextIO) -> Iterator[str]:
    try:
        while line := text.readline(MAX_LINE + 1):
            if _BINARY.search(line):
                raise NotationError("not a game record but a binary file")
            if len(line) > MAX_LINE:
                raise NotationError(f"a line is longer than the limit of {MAX_LINE:,} characters")
            yield line
    except UnicodeError:
        raise NotationError(
            f"binary, or {text.encoding} text that is damaged or cut short"
        ) from None

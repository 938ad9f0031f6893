"""`openings`."""

from argparse import Namespace

from tactrics import books
from tactrics._util.files import check_not_a_shard, check_writable, replacing
from tactrics._util.text import counted, printable
from tactrics.cli._output import emit, progress_bar
from tactrics.cli._setups import start_of


def openings(options: Namespace) -> None:
    if options.out:
        check_not_a_shard(options.out)
        check_writable(options.out)
    with progress_bar("starts") as show:
        book = books.openings(
            options.count,
            start=start_of(options),
            standoff=options.standoff,
            seed=options.seed,
            threads=options.threads,
            progress=lambda done: show(done, options.count),
        )
    lines = list(map(str, book))
    text = "\n".join(lines)
    if options.out:
        with replacing(options.out) as file:
            file.write(f"{text}\n".encode())
        text = f"{counted(len(book), 'even start')} written to {printable(options.out)}"
    emit(options, {"count": len(book), "openings": lines}, text)

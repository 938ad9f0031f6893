"""Makes the shipped books of even starts anew: all, or those that are named."""

import sys
from pathlib import Path

from tactrics._util import checks
from tactrics.books import _shipped
from tactrics.books._book import Book

if __name__ == "__main__":
    for name in sys.argv[1:] or _shipped.SHIPPED:
        start, count = _shipped.SHIPPED[name]
        found = Book(start, _shipped.STANDOFF, 0).first(count, checks.threads(None))
        path = Path(_shipped.__file__).with_name(f"{name}.txt")
        path.write_text("".join(f"{position}\n" for position in found), "utf-8")
        print(f"{path.name}: {len(found)} starts", flush=True)

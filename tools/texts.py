"""Collects the front ends' texts into each catalogue. `make texts` runs it, and a code such as
`fr` on the command line begins a new language."""

import ast
import re
import sys
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "python" / "tactrics"
Text = str | tuple[str, ...]


class _Page(HTMLParser):
    """What `speak` in language.js translates."""

    def __init__(self) -> None:
        super().__init__()
        self.texts, self._is_wanted = list[str](), True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_wanted = ("translate", "no") not in attrs and tag != "img"
        names = ("aria-label", "title", "placeholder", "label") if self._is_wanted else ()
        self.texts += [value for name, value in attrs if name in names and value]

    def handle_data(self, data: str) -> None:
        if self._is_wanted and re.search("[a-zA-Z]{2}", data):
            self.texts.append(data.strip())


def _in_python(source: str) -> Iterator[Text]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "trn", "marked"):
            texts = tuple(
                str(given.value) for given in node.args[:2] if isinstance(given, ast.Constant)
            )
            yield from [texts] if len(texts) > 1 else texts


def _texts(path: Path) -> Iterator[Text]:
    source = path.read_text("utf-8")
    if path.suffix == ".py":
        yield from _in_python(source)
    elif path.suffix == ".js":
        yield from re.findall(r'\b(?:tr|marked)\(\s*"([^"]+)"', source)
        yield from re.findall(r'\btrn\(\s*"([^"]+)",\s*"([^"]+)"', source)
    elif path.suffix == ".html":
        (page := _Page()).feed(source)
        yield from page.texts
    elif path.suffix == ".rs":
        yield from re.findall(r'say!\(\s*language,\s*"([^"]+)"', source)


def collected() -> Catalog:
    """Each text, with the files that have it. The page gets those of its own files."""
    template = Catalog()
    sources = [*PACKAGE.rglob("*.py"), *PACKAGE.glob("server/page/**/*.*")]
    for path in [*sorted(sources), ROOT / "rust/core/src/rules/illegal.rs"]:
        for text in _texts(path):
            template.add(text, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    return template


def update(language: str) -> None:
    path, catalogue = PACKAGE / "locale" / f"{language}.po", Catalog(language, fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    catalogue.msgid_bugs_address = catalogue.last_translator = catalogue.language_team = "tactrics"
    catalogue.revision_date = catalogue.creation_date
    catalogue.update(collected(), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    for code in {*sys.argv[1:], *(path.stem for path in PACKAGE.glob("locale/*.po"))}:
        update(code)

"""Every text of the front ends has a translation that can stand in its place."""

import re
import runpy

import pytest
import tactrics as tx
from support import ROOT
from tactrics._util import language
from tactrics.session import Play, Session, make_seats


@pytest.mark.parametrize("code", language.languages()[1:])
def test_every_text_is_translated(code):
    wanted = runpy.run_path(ROOT / "tools" / "texts.py")["collected"]()
    entries = {entry.msgid: entry for entry in language.entries(code)}
    texts = {text.id[0] if text.pluralizable else text.id: text for text in wanted if text.id}
    assert set(texts) ^ set(entries) == set(), "run `make texts`"
    for text, entry in entries.items():
        assert entry.translated(), text
        assert {path for path, _ in entry.occurrences} == {p for p, _ in texts[text].locations}
        for form in entry.msgstr_plural.values() or [entry.msgstr]:
            slots = (set(re.findall(r"{\w*}", one)) - {"{count}"} for one in (text, form))
            assert next(slots) == next(slots), text


@pytest.mark.parametrize(
    ("wishes", "code"),
    [
        ("de-AT,en;q=0.8", "de"),
        ("de_DE.UTF-8", "de"),
        ("fr,de", "de"),
        ("C", "en"),
        ("../de", "en"),
    ],
)
def test_a_language_is_chosen(wishes, code):
    assert language.chosen(wishes) == code


def test_a_refusal_is_in_the_rulebooks_words():
    session = Session(tx.Game(), make_seats(2, ["human", "human"]))
    with language.speaking("de"), pytest.raises(tx.IllegalActionError, match="keinen Router"):
        session.apply(0, Play("a+"))
    with pytest.raises(tx.IllegalActionError, match="A has no router at a"):
        session.apply(0, Play("a+"))

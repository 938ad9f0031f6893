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
    ("header", "code"),
    [
        ("de-AT,en;q=0.8", "de"),
        ("fr,de", "de"),
        ("de;q=0,en", "en"),
        ("de;q=0", "en"),
        ("de-AT,de;q=0", "en"),
        ("en;q=0.3,DE;q=0.7", "de"),
        ("en-US,en;q=0.9,de;q=0.8", "en"),
        ("en;q=0,*", "de"),
        ("*", "en"),
        ("", "en"),
        ("../de", "en"),
    ],
)
def test_a_browsers_language(header, code):
    from tactrics.server.guard import language_of

    assert language_of(header) == code


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ("LANG=de_DE.UTF-8", "de"),
        ("LANG=de_DE@euro", "de"),
        ("LC_ALL=C LANGUAGE=de", "en"),
        ("LANG=POSIX LANGUAGE=de", "en"),
        ("LC_ALL=C LANG=de_DE.UTF-8", "en"),
        ("LANG=en_GB.UTF-8 LANGUAGE=fr:de", "de"),
        ("LANG=de_DE.UTF-8 LC_MESSAGES=en_US.UTF-8", "en"),
        ("LANG=../de", "en"),
    ],
)
def test_a_terminals_language(settings, code, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for setting in settings.split():
        monkeypatch.setenv(*setting.split("="))
    assert language.of_the_terminal() == code


def test_a_refusal_is_in_the_rulebooks_words():
    session = Session(tx.Game(), make_seats(2, ["human", "human"]))
    with language.speaking("de"), pytest.raises(tx.IllegalActionError, match="keinen Router"):
        session.apply(0, Play("a+"))
    with pytest.raises(tx.IllegalActionError, match="A has no router at a"):
        session.apply(0, Play("a+"))

"""`Rules`, which every entry point takes whole or by keywords."""

import pickle

import pytest
import tactrics as tx
from tactrics import selfplay
from tactrics.env import BatchEnv

RULES = tx.Rules(minority="action", standoff=" Nearest:3", max_turns=40)
KEYWORDS = {"start": RULES.start(), "standoff": "nearest:3", "max_turns": 40}


def test_rules_are_a_value_in_one_form():
    assert repr(RULES) == "Rules(minority='action', standoff='nearest:3', max_turns=40)"
    assert {pickle.loads(pickle.dumps(RULES)), tx.Rules(**RULES.as_dict())} == {RULES}
    assert RULES.replace(standoff="off").standoff_rounds is None
    assert tx.Game.parse(str(tx.Game(rules=RULES))).rules == RULES


def test_the_value_and_the_keywords_play_the_same_games():
    assert tx.Game(rules=RULES) == tx.Game(**KEYWORDS)
    assert BatchEnv(1, rules=RULES).rules == BatchEnv(1, **KEYWORDS).rules == RULES
    assert selfplay.run(50, rules=RULES).actions == selfplay.run(50, **KEYWORDS).actions
    assert tx.match(["quick", "club"], 8, rules=RULES) == tx.match(["quick", "club"], 8, **KEYWORDS)


def test_rules_that_disagree_are_refused():
    with pytest.raises(tx.SettingError, match="minority='action' and the start"):
        tx.Game(tx.Position.start(), rules=RULES)
    with pytest.raises(tx.SettingError, match="give standoff there too"):
        selfplay.run(1, rules=RULES, standoff="off")
    with pytest.raises(tx.NotationError, match="off or action"):
        tx.Rules(variant="advanced", minority="turn")


def test_none_is_the_rulebooks_rule():
    unsaid = {"house": None, "minority": None, "variant": None}
    assert tx.Position.start(**unsaid) == tx.Position.start()
    assert tx.preset("fair2", **unsaid) == tx.preset("fair2")
    assert tx.Rules(**unsaid, standoff=None) == tx.Rules()

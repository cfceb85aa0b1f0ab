"""The ruleset in docs/architecture.md, put where the page says, is played over HTTP."""

import re
import sys

import pytest
from django.core.management import call_command
from django.template import engines

from combat import rules
from combat.rules.ruleset import rulesets
from tests.conftest import Browser
from tests.factories import GameFactory
from tests.server import ROOT


@pytest.fixture
def darts(tmp_path, monkeypatch, db):
    files = re.findall(r"(?s)\n`([\w/.]+)`\n\n```\w+\n(.*?)```", (ROOT / "docs/architecture.md").read_text())
    assert len(files) == 3
    for name, text in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    loader = engines["jinja2"].env.loader
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path / "combat/rules")])
    monkeypatch.setattr(loader, "searchpath", [*loader.searchpath, str(tmp_path / "templates")])
    rulesets.cache_clear()
    yield GameFactory(
        ruleset="darts", house_rules={"goal": 1}, weapons=[], soldiers=[{"name": "Ada", "player": "ada"}]
    )
    rulesets.cache_clear()
    del sys.modules["combat.rules.darts"]


def test_the_example_ruleset_plays_undoes_and_verifies(darts):
    ada, general = Browser(darts, "ada"), Browser(darts, "general")

    assert "and wins." in ada.comment("Here goes. I throw!").text
    assert 1 <= ada.stats("Ada")["Score"] <= 20
    assert "has been won" in ada.comment("I throw").text

    general.say("Undo 2")
    assert ada.stats("Ada")["Score"] == 0

    assert 'href="#goal">1</a> wins' in ada.page("rules/").text
    assert 'name="goal"' in general.get(f"/admin/combat/game/{darts.id}/change/").text
    assert "I throw" in ada.page("history/").text
    call_command("verify", darts.slug)

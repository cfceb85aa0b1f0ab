"""The rules page: a ruleset's rules.md, with the game's own numbers put in.

In rules.md a rule is a line `- **S1** (text) …`, and `[120](#stat_budget)` is a default that the page
replaces with the game's house rule or starting value.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from combat.rules.ruleset import Ruleset
from combat.rules.things import DiceList, Stat
from combat.selectors.games import Snapshot
from combat.views.access import readable

_RULE = re.compile(
    r"<li>\s*(?:<p>)?<strong>([A-Z]+[0-9]+)</strong> \((text|history|ruling)\)(.*?)(?:</p>\s*)?</li>", re.S
)
_SETTING = re.compile(r'<a href="#(\w+)">[^<]*</a>')
_RULE_NUMBER = re.compile(r"(?<![\w#>\"])([SR][0-9]{1,2})\b(?![\"<])")


class Setting(NamedTuple):
    key: str
    name: str
    value: str
    usual: str
    help: str


@require_safe
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    game = readable(request, slug)
    house_rules = list(_house_rules(game))
    weapon, stats = game.ruleset.weapon, game.state.all(Stat)
    values = {stat.field: stat.spec.show(stat.default, game.state) for stat in stats}
    values |= {setting.key: setting.value for setting in house_rules}
    text = _SETTING.sub(
        lambda link: (
            f'<a class="setting" href="#{link[1]}">{escape(values[link[1]])}</a>'
            if link[1] in values
            else link[0]
        ),
        _rules_html(game.ruleset),
    )
    context = {
        "game": game,
        "text": Markup(text),
        "house_rules": house_rules,
        "stats": stats,
        "weapons": game.state.all(weapon) if weapon else [],
        "lists": game.state.all(DiceList),
    }
    return render(request, "game/rules.html", context)


def _house_rules(game: Snapshot) -> Iterator[Setting]:
    for key, spec in game.settings.house_rules().items():
        value, usual = (
            spec.show(each, game.state) or "no limit" for each in (getattr(game.settings, key), spec.default)
        )
        yield Setting(key, spec.name, value, usual, spec.help)


@cache
def _rules_html(ruleset: Ruleset) -> str:
    _, _, below_title = (ruleset.folder / "rules.md").read_text(encoding="utf-8").partition("\n")
    html = MarkdownIt("commonmark").enable("table").render(below_title)
    html = _RULE.sub(
        r'<li class="rule" id="\1"><a href="#\1">\1</a> <span class="source \2">\2</span><p>\3</p></li>', html
    )
    html = html.replace("<table>", '<div class="scroller" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )
    return _RULE_NUMBER.sub(r'<a href="#\1">\1</a>', html)

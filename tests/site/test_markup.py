"""Markup in any name or comment stays text at every address, and no page has inline script or style."""

from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User

from combat.rules.editing import edit
from combat.services.writer import writing
from tests.conftest import Browser
from tests.factories import GameFactory, UserFactory
from tests.site.addresses import ROWS, blanks, visits


def marked(word):
    """Breaks out of text, and out of an attribute in either kind of quotes, wherever it is not escaped."""
    return f"{word}'\" evil=1 <evil>{word}"


ADA, FOE, GUN, TEAM, STAT, PLACE = map(marked, ["Ada", "Foe", "Gun", "Red", "Kit", "Pit"])
TALK = f"</textarea></title></svg><evil> [x](javascript:evil) {{{marked('a')}, {marked('b')}}} LOOT"
PLAY = {
    "skirmish": [("ada", f"I target {FOE}. Firing {GUN} at {FOE}. {TALK}")],
    "resistance": [
        ("general", f"Firefight: {PLACE} 1, Wall 2. Place {ADA} at {PLACE}. Place {FOE} at Wall. {TALK}"),
        ("ada", f"Orders: aim at {FOE}, focus fire"),
        ("general", "Resolve"),
        ("general", "End firefight"),
        ("general", f"Challenge: {marked('Lock')}, Wits vs 20, for {ADA}"),
        ("ada", "Roll"),
    ],
}


class Scanner(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.faults = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        is_data = attributes.get("type") == "application/json"
        if tag in ("evil", "style") or (tag == "script" and "src" not in attributes and not is_data):
            self.faults.append(self.get_starttag_text())
        for name, value in attrs:
            if (
                name in ("evil", "style")
                or name.startswith(("on", "hx-on"))
                or str(value).startswith("javascript:")
            ):
                self.faults.append(self.get_starttag_text())


def test_the_scanner_sees_each_way_in():
    pages = [f"<p>{ADA}</p>", f'<p title="{ADA}">', "<script>1</script>", '<p onclick="1">', '<p style="">']
    assert all(Scanner(page).faults for page in pages)


@pytest.mark.parametrize("ruleset", PLAY)
def test_no_address_lets_markup_through(db, ruleset):
    numbers = {"accuracy": 50, "dodge": 50} if ruleset == "skirmish" else {}
    game = GameFactory(
        name=marked("Mill"),
        about=marked("About"),
        ruleset=ruleset,
        stats=[
            {"name": STAT, "kind": "inventory", "edited_by": "players", "default": [marked("Rope")]},
            {"name": marked("Coins"), "edited_by": "players"},
            {"name": marked("Motto"), "kind": "text", "default": marked("Onward")},
            {"name": marked("Rank"), "kind": "choice", "choices": [marked("Low"), marked("High")]},
        ],
        lists=[{"name": "LOOT", "items": [marked("Gold"), marked("Tin")]}],
        weapons=[{"name": GUN, "damage_rating": 3}],
        soldiers=[
            {"name": ADA, "team": TEAM, "player": "ada", "holster": [GUN], **numbers},
            {"name": FOE, "team": marked("Blue"), "holster": [GUN], **numbers},
        ],
    )
    root = Browser(game, UserFactory(username=marked("root"), is_superuser=True).username)
    for name, text in PLAY[ruleset]:
        assert Browser(game, name).say(text).kind in ("play", "moderator")
    edits = [root.say(f"{ADA}'s {marked('Coins')} +2"), root.say(f"{ADA}'s {STAT} + {marked('Axe')}")]
    root.say(f"Undo {edits[-1].number}")
    with writing(game.id) as writer:
        writer.change(root.user, lambda turn: edit(turn, "game", {"name": marked("Moor")}), marked("Why"))
    User.objects.filter(username="ada").update(email=marked("mail"))

    values = blanks(game)
    more = [f"entries/{number}/" for number in range(1, root.now.head + 1)] + [f"history/?q={marked('Hi')}"]
    rows = ROWS + [ROWS[0]._replace(path="{game}" + path) for path in more]
    answers = [
        (row.path, response, body)
        for browser in (root, Browser(game, "ada"))
        for row, response, body, _ in visits(browser, values, rows)
    ]
    drafts = [text for _, text in PLAY[ruleset]] + [f"I target {marked('Nobody')}", f"{marked('X')}'s Y +1"]
    for path in ("preview/", "comments/"):
        responses = [
            Browser(game, "ada").htmx(path, text=text, token=f"{n:016}") for n, text in enumerate(drafts)
        ]
        answers += [(path, response, response.text) for response in responses]

    faults = []
    for path, response, body in answers:
        kind = response.get("Content-Type", "")
        if "atom" in kind:
            body = "".join(part.text for part in ElementTree.fromstring(body).iterfind(".//*[@type='html']"))
        if any(markup in kind for markup in ("html", "svg", "event-stream", "atom")):
            faults += [(path, tag) for tag in Scanner(body).faults]
        assert response["X-Content-Type-Options"] == "nosniff"
        assert response.status_code < 500
    assert faults == []
    assert sum("&lt;evil&gt;" in body for _, _, body in answers) > 50

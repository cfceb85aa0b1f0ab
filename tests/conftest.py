"""The fixed cast: players ada and bo, their moderator general, an outsider, and a visitor."""

import uuid

import pytest
from django.test import Client
from hypothesis import settings as hypothesis

from combat.models import Entry
from combat.selectors.games import current
from combat.services import writer
from tests.factories import GameFactory, UserFactory
from tests.rules.play import ScriptedDice

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
hypothesis.load_profile("seeded")


class Browser(Client):
    """A user of one game, over HTTP."""

    def __init__(self, game, username=None):
        super().__init__()
        self.game = game
        self.user = UserFactory(username=username) if username else None
        if self.user:
            self.force_login(self.user, "django.contrib.auth.backends.ModelBackend")

    def page(self, path="", **query):
        return self.get(self.game.url + path, query)

    def htmx(self, path, **data):
        return self.post(self.game.url + path, data, headers={"HX-Request": "true"})

    def comment(self, text, **more):
        return self.htmx("comments/", **{"text": text, "token": uuid.uuid4().hex, **more})

    def say(self, text, **more):
        """Post a comment that must be taken, and give its entry."""
        response = self.comment(text, **more)
        assert response.status_code == 200, response.text
        return Entry.objects.filter(game=self.game.id).latest("number")

    def stats(self, soldier):
        return self.page("state.json").json()["soldiers"][soldier]

    @property
    def now(self):
        return current(self.game.id)


@pytest.fixture
def game(db):
    """Override this in a test module to give the cast another game."""
    return GameFactory()


@pytest.fixture
def ada(game):
    return Browser(game, "ada")


@pytest.fixture
def bo(game):
    return Browser(game, "bo")


@pytest.fixture
def general(game):
    return Browser(game, "general")


@pytest.fixture
def outsider(game):
    return Browser(game, "outsider")


@pytest.fixture
def visitor(game):
    return Browser(game)


@pytest.fixture
def dice(monkeypatch):
    """Script the server's next faces with `dice.load(4, 2, 5)`. A log played with these does not verify."""
    scripted = ScriptedDice()
    monkeypatch.setattr(writer, "SeededDice", lambda seed, token: scripted)
    return scripted

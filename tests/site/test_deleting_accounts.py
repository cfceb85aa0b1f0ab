"""An account can go, by its owner's hand or an administrator's, and every history still verifies."""

import json

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from tests.conftest import Browser
from tests.factories import GameFactory
from tests.server import PASSWORD
from tests.site.visiting import account, signed_in

pytestmark = pytest.mark.django_db
ORDER = "As Droid: I target Ada. Firing Pistol at Ada"


@pytest.fixture
def game(db):
    return GameFactory(slug="mill", moderators=[account("adaline").username])


@pytest.fixture
def client(game):
    client = Browser(game, "adaline")
    client.say(ORDER)
    return client


@pytest.fixture
def leaver(client):
    return client.user


@pytest.fixture
def administrator():
    client = Client()
    client.force_login(account("root", is_staff=True, is_superuser=True))
    return client


def is_erased_and_the_history_whole():
    log = Client().get("/games/mill/log.jsonl").getvalue().decode()
    entry = json.loads(log.splitlines()[1])
    assert (entry["author"], entry["text"]) == (None, ORDER)
    assert "adaline" not in log
    assert Client().get("/games/mill/").status_code == 200
    call_command("verify", "mill")
    return not User.objects.filter(username="adaline").exists()


def test_its_owner_deletes_it_with_their_password(client, leaver):
    assert "not your password" in client.post("/accounts/delete/", {"password": "wrong"}).text
    assert signed_in(client)
    assert "account is deleted" in client.post("/accounts/delete/", {"password": PASSWORD}, follow=True).text
    assert is_erased_and_the_history_whole()
    assert not signed_in(client)


def test_an_administrator_deletes_it(administrator, leaver):
    path = f"/admin/auth/user/{leaver.pk}/delete/"
    assert "soldiers and comments stay" in administrator.get(path).text
    administrator.post(path, {"post": "yes"})
    assert is_erased_and_the_history_whole()


def test_an_administrator_deletes_several(administrator, leaver):
    chosen = [leaver.pk, account("spammer").pk]
    administrator.post(
        "/admin/auth/user/", {"action": "delete_selected", "_selected_action": chosen, "post": "yes"}
    )
    assert is_erased_and_the_history_whole()
    assert not User.objects.filter(username="spammer").exists()


def test_whoever_takes_the_name_afterwards_gets_nothing_of_theirs(client, leaver):
    client.post("/accounts/delete/", {"password": PASSWORD})
    assert "Join the game to post" in Browser(client.game, "adaline").comment("Still me").text


def test_the_only_administrator_cannot_leave(administrator):
    assert "only administrator" in administrator.post("/accounts/delete/", {"password": PASSWORD}).text
    administrator.post(f"/admin/auth/user/{User.objects.get().pk}/delete/", {"post": "yes"})
    assert User.objects.filter(username="root").exists()


def test_the_admin_makes_accounts_but_does_not_rename_them(administrator):
    fields = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}
    page = administrator.post("/admin/auth/user/add/", fields).url
    assert (
        administrator.post(page, {"username": "eve", "email": "a@example.org", "is_active": "on"}).status_code
        == 302
    )
    assert User.objects.get(email="a@example.org").username == "ada"

"""Words and names can be erased, on the record, while the dice, the changes and the chain stay."""

import pytest
from django.apps import apps
from django.contrib.auth.models import User

from combat.models import Entry
from combat.services.accounts import delete_account
from tests.history.logs import download, gndt, listed, remove_text, words


def everything_stored():
    return repr(
        [list(model.objects.values()) for model in apps.get_app_config("combat").get_models()]
    ).lower()


def test_a_removed_text_is_gone_from_every_page_and_download(played, general, visitor, tmp_path):
    before = download(visitor)[3]
    assert remove_text(general, 4).status_code == 302
    [quote] = before["openings"].values()
    for path in ("", "history/", "entries/4/", "table/?at=4", "feed.atom", "log.jsonl", "history.csv"):
        page = visitor.get(played.url + path).getvalue().decode()
        assert "rude" not in page.lower(), path
        assert f">{quote['value']}<" not in page
    assert "rude" not in everything_stored()
    assert Entry.objects.get(number=4).fingerprint == ""
    after, removal = (download(visitor)[index] for index in (3, -1))
    assert after == before | {"text": None, "text_salt": None, "openings": {}}
    assert (removal["kind"], removal["author"]) == ("removal", "general")
    assert removal["events"][0] == {
        "kind": "text_removed",
        "about": [],
        "entry": 4,
        "secrets": before["sealed"],
        "amends": [4],
    }
    assert "A moderator removed this comment’s text" in words(visitor.page("entries/4/"))
    assert "Verified 8 entries" in gndt("verify", played.slug)


def test_removed_words_leave_the_search_index(war, umpire):
    abuse = umpire.say("Unrepeatable river")
    while umpire.say("More").number < 384:
        pass
    rivers = listed(umpire.page("history/", text="river"))
    assert "word:unrepeatable" in everything_stored()
    remove_text(umpire, abuse.number)
    assert "unrepeatable" not in everything_stored()
    assert listed(umpire.page("history/", text="river")) == rivers[1:]


def test_only_a_moderator_can_remove_a_text_even_their_own(played, bo, visitor, general):
    assert remove_text(bo, 4).status_code == remove_text(visitor, 4).status_code == 403
    assert general.page("entries/4/remove/").status_code == 405
    assert "remove/" in general.page("entries/4/").text
    assert "remove/" not in bo.page("entries/4/").text
    assert bo.now.head == 7


@pytest.mark.parametrize("number", [1, 4])
def test_where_there_is_no_text_nothing_is_logged(played, general, number):
    remove_text(general, 4)
    remove_text(general, number)
    assert f"#{number} has no text to remove" in words(general.page(f"entries/{number}/"))
    assert general.now.head == 8


def test_a_deleted_accounts_name_leaves_the_log_and_the_index(war, reader):
    delete_account(User.objects.get(username="player3"))
    assert "player3" not in everything_stored()
    assert listed(reader.page("history/", author="player3")) == []
    assert download(reader)[-1]["events"][0]["kind"] == "author_erased"
    assert "Verified 301 entries" in gndt("verify", "war")


def test_no_undo_or_rollback_brings_a_removed_text_back(game, ada, general, visitor):
    ada.say("A rude word. Medals +1")
    remove_text(general, 2)
    assert general.comment("Undo 3").status_code == 422
    for text, medals in (("Undo from 2", 0), ("Undo 4", 1)):
        general.say(text)
        assert ada.stats("Ada")["Medals"] == medals
        assert "rude" not in everything_stored() + visitor.page().text
    assert "Verified 5 entries" in gndt("verify", game.slug)

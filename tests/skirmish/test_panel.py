"""The odds and buttons as a player gets them: in the panel, and in a comment's preview."""

import html
import re

import pytest

from tests.factories import GameFactory, SkirmishFile


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def buttons(response, kind=""):
    found = re.findall(rf'<button class="button ?{kind}[^"]*" name="text" value="([^"]*)"', response.text)
    return [html.unescape(value) for value in found]


@pytest.fixture
def game(db, request):
    return GameFactory(**getattr(request, "param", {}))


def test_the_panel_gives_the_odds_of_each_number_of_shots_and_picks_out_the_best(ada):
    answer = ada.comment("I target Bo")
    odds = "Hit 0% 8% 50% Kill 0% 0% 0% Hit back 60% 60% 60% Die 0% 0% 0% Ammo 2 4 6"
    assert f"Rifle 5 damage Shots ×1 ×2 Fire ×3 {odds}" in words(answer.text)
    assert buttons(answer, "primary") == ["Firing Rifle at Bo x3"]


def test_the_last_shot_is_offered_again(ada, dice):
    dice.load(1, 1, 1, 1, 1, 1)
    assert "Fire again ×3" in words(ada.comment("I target Bo. Firing Rifle at Bo x3").text)


def test_only_shots_that_can_be_paid_for_are_offered(bo, general):
    general.say("Bo's Ammo = 1")
    assert buttons(bo.comment("I target Ada")) == ["I withdraw", "Firing Pistol at Ada x1"]


def test_withdrawing_is_picked_out_when_no_shot_can_hurt(ada, general):
    general.say("Bo's Dodge = 99")
    answer = ada.comment("I target Bo")
    assert "None of these shots can hurt Bo" in answer.text
    assert buttons(answer, "primary") == ["I withdraw"]


@pytest.mark.parametrize("game", [{"house_rules": {"rounds_per_day": 1}}], indirect=True)
def test_no_shot_is_offered_once_the_days_rounds_are_fired(ada, dice):
    dice.load(1, 1, 1, 1)
    assert buttons(ada.comment("I target Bo. Firing Rifle at Bo")) == ["I withdraw"]


HUGE = {"name": "Rifle", "damage_rating": 10**6, "max_shots": 1000, "ammo_per_shot": 0}


@pytest.mark.parametrize("game", [{"weapons": [HUGE, *SkirmishFile.weapons[1:]]}], indirect=True)
def test_a_weapon_of_a_thousand_shots_gets_four_buttons_with_the_best_among_them(ada):
    answer = ada.comment("I target Bo")
    assert buttons(answer)[1:] == [f"Firing Rifle at Bo x{shots}" for shots in (1, 2, 11, 1000)]
    assert "Hit >99% >99% 100% 100%" in words(answer.text)


def test_a_preview_gives_the_odds_of_the_shot_as_typed(ada):
    preview = words(ada.htmx("preview/", text="I target Bo. Firing Rifle at Bo x2").text)
    assert "Hit 8% for 5 Kill 0% Hit back 60% for 4 Die 0%" in preview


ODD = {"name": 'Gun "<i>" & Co', "damage_rating": 20}
ODD_SOLDIERS = [{"name": "Ada", "player": "ada", "holster": [ODD["name"]]}, {"name": 'Eve "><i> Jr'}]


@pytest.mark.parametrize("game", [{"weapons": [ODD], "soldiers": ODD_SOLDIERS}], indirect=True)
def test_names_stay_text_and_the_button_still_fires(ada):
    answer = ada.comment('I target Eve "><i> Jr')
    assert "<i>" not in answer.text
    assert buttons(answer, "primary") == ['Firing Gun "<i>" & Co at Eve "><i> Jr x1']
    assert "Ada fires 1 shot" in words(ada.comment(*buttons(answer, "primary")).text)

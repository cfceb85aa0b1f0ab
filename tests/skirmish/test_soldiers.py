"""S1 to S6: stats, Health, Ammo and the Holster."""

import pytest

from combat.rules.refusals import Refusal
from tests.rules.play import kinds
from tests.skirmish.conftest import skirmish


@pytest.fixture
def play(play):
    play.join("cy", name="Cy", team="Red", holster=["Rifle"])
    return play


def test_s1_accuracy_and_dodge_start_at_0(play):
    assert (play["Cy"].accuracy, play["Cy"].dodge) == (0, 0)


@pytest.mark.parametrize("stat", ["accuracy", "dodge"])
def test_s1_accuracy_and_dodge_are_whole_numbers_below_100(play, stat):
    play.edit("Ada", **{stat: 99})
    with pytest.raises(Refusal, match="at most 99"):
        play.edit("Ada", **{stat: 100})
    with pytest.raises(Refusal, match="whole number"):
        play.edit("Ada", **{stat: "50.5"})


def test_s2_accuracy_and_dodge_may_fall_below_0(combat):
    combat.edit("Ada", accuracy=2, dodge=3)
    combat.say("ada", "Firing Rifle at Bo", 1, 1, 10, 1)
    assert (combat["Ada"].accuracy, combat["Ada"].dodge) == (-8, -7)


@pytest.mark.parametrize(("accuracy", "dodge"), [(60, 59), (99, 20), (20, 99), (1, 1)])
def test_s3_a_soldier_chooses_any_two_positive_values_under_120(play, accuracy, dodge):
    play.say("cy", f"Set Accuracy {accuracy} Dodge {dodge}")
    assert (play["Cy"].accuracy, play["Cy"].dodge) == (accuracy, dodge)


def test_s3_a_total_of_120_is_too_much(play):
    assert "less than 120, and these total 120" in play.refusal("cy", "Set Accuracy 60 Dodge 60")


@pytest.mark.parametrize(("accuracy", "dodge"), [(100, 1), (1, 100), (0, 50), (50, 0), (-5, 50)])
def test_s3_each_value_is_1_to_99(play, accuracy, dodge):
    assert "from 1 to 99" in play.refusal("cy", f"Set Accuracy {accuracy} Dodge {dodge}")


def test_s3_stats_are_set_at_a_total_of_0_but_not_of_1_even_mid_combat(combat):
    combat.edit("Ada", accuracy=30, dodge=-29)
    assert "total 1." in combat.refusal("ada", "Set Accuracy 60 Dodge 59")
    combat.edit("Ada", dodge=-30)
    combat.say("ada", "Set Accuracy 60 Dodge 59")
    assert (combat["Ada"].accuracy, combat["Ada"].defender.name) == (60, "Bo")


def test_house_rule_stat_budget(play):
    play.edit("game", stat_budget=50)
    assert "less than 50" in play.refusal("cy", "Set Accuracy 25 Dodge 25")
    play.say("cy", "Set Accuracy 25 Dodge 24")
    assert play["Cy"].dodge == 24


@pytest.mark.parametrize("budget", [3, 4, 50, 120, 199, 200, 5000])
@pytest.mark.parametrize("lean", [-500, -9, 0, 9, 90])
def test_the_suggested_stats_are_legal_and_use_the_whole_budget(budget, lean):
    play = skirmish(stat_budget=budget)
    play.edit("Ada", accuracy=lean - 600, dodge=-600)
    accuracy, dodge = play["Ada"].suggested_stats
    play.say("ada", f"Set Accuracy {accuracy} Dodge {dodge}")
    assert accuracy + dodge == min(budget - 1, 198)


def test_s4_a_soldier_starts_with_10_health_and_60_ammo(play):
    assert (play["Cy"].health, play["Cy"].ammo) == (10, 60)


def test_s4_health_stops_at_0_which_is_dead(combat):
    combat.edit("Bo", health=3)
    turn = combat.say("ada", "Firing Rifle at Bo x2", 6, 6)
    assert combat["Bo"].health == 0
    assert "died" in kinds(turn)


@pytest.mark.parametrize(
    "order",
    [
        "Set Accuracy 5 Dodge 5",
        "Carry Pistol",
        "Lock and load",
        "Returning to base",
        "I target Bo",
        "Firing Rifle at Bo",
        "I withdraw",
    ],
)
def test_s4_the_dead_do_nothing(play, order):
    play.edit("Cy", health=0)
    assert "Cy is Dead" in play.refusal("cy", order)


def test_s4_ammo_is_one_pool_for_every_weapon(play):
    play.say("bo", "I target Ada. Firing Pistol at Ada. Firing Shotgun at Ada", *[1] * 8)
    assert play["Bo"].ammo == 60 - 1 - 4


def test_s4_a_holster_carries_two_weapons(play):
    assert "at most 2 weapons" in play.refusal("cy", "Carry Rifle, Pistol and Shotgun")


def test_house_rule_holster_size(play):
    play.edit("game", holster_size=3)
    play.say("cy", "Carry Rifle, Pistol and Shotgun")
    assert len(play["Cy"].weapons) == 3
    with pytest.raises(Refusal, match="Cy carries 3 weapons"):
        play.edit("game", holster_size=2)


def test_s5_armor_and_kills_start_at_0(play):
    assert (play["Cy"].armor, play["Cy"].kills) == (0, 0)


def test_s5_a_kill_counts_for_the_attacker(combat):
    combat.edit("Bo", health=5)
    combat.say("ada", "Firing Rifle at Bo x2", 6, 6)
    assert (combat["Ada"].kills, combat["Bo"].kills) == (1, 0)


def test_s5_a_kill_by_return_fire_counts_for_the_defender(combat):
    combat.edit("Ada", health=4)
    combat.say("ada", "Firing Rifle at Bo", 1, 5)
    assert (combat["Ada"].kills, combat["Bo"].kills) == (0, 1)


def test_s5_a_moderator_changes_a_starting_value(play):
    play.edit("Health", "stat", default=25)
    play.join("di", name="Di")
    assert (play["Di"].health, play["Cy"].health) == (25, 10)


@pytest.mark.parametrize(("field", "least"), [("damage_rating", 1), ("max_shots", 1), ("ammo_per_shot", 0)])
def test_s6_a_weapons_numbers_have_a_least_value(play, field, least):
    play.edit("Rifle", "weapon", **{field: least})
    with pytest.raises(Refusal, match=f"at least {least}"):
        play.edit("Rifle", "weapon", **{field: least - 1})


def test_s6_a_player_fills_the_holster_only_at_base(play):
    play.say("cy", "Carry Shotgun and Pistol")
    assert [weapon.name for weapon in play["Cy"].weapons] == ["Shotgun", "Pistol"]
    play.say("cy", "Lock and load")
    assert "filled at base" in play.refusal("cy", "Carry Rifle")
    play.say("cy", "Returning to base. Carry Rifle")
    assert [weapon.name for weapon in play["Cy"].weapons] == ["Rifle"]


def test_s6_a_moderator_fills_a_holster_at_any_time(combat):
    combat.say("general", "As Droid: Carry Shotgun")
    combat.edit("Ada", holster=["Pistol"])
    assert [combat[name].weapons[0].name for name in ("Droid", "Ada")] == ["Shotgun", "Pistol"]


def test_a_newcomer_is_offered_the_smallest_team_and_a_full_holster(play):
    play.join("flo", name="Flo", **play.ruleset.suggested(play.state))
    assert (play["Flo"].side_name, [gun.name for gun in play["Flo"].weapons]) == ("Red", ["Rifle", "Pistol"])

"""S7 to S10: entering and leaving, sides, and who wins."""

import pytest

from tests.rules.play import events, kinds


def winners(turn):
    return [event["winner"] for event in events(turn, "skirmish_decided")]


def test_s7_a_soldier_enters_and_leaves_and_cannot_return_before_the_next_skirmish(play):
    play.join("cy", name="Cy", holster=["Rifle"])
    play.say("cy", "Lock and load")
    assert play["Cy"].combatant
    assert "already in the Skirmish" in play.refusal("cy", "Lock and load")
    play.say("cy", "Returning to base")
    assert not play["Cy"].combatant
    for order in ("Lock and load", "I target Bo"):
        assert "before the next Skirmish" in play.refusal("cy", order)
    play.say("general", "New skirmish")
    play.say("cy", "Lock and load")
    assert play["Cy"].combatant


def test_s7_moderators_act_for_soldiers_that_nobody_owns(play):
    assert "Only a moderator" in play.refusal("bo", "As Droid: I target Ada")
    assert "Only their own player" in play.refusal("general", "As Bo: I target Ada")
    play.say("general", "As Droid: I target Ada")
    assert play["Droid"].defender.name == "Ada"


def test_s8_a_joiner_starts_at_base_out_of_reach_and_enters_by_targeting(play):
    play.join("cy", name="Cy", holster=["Rifle"])
    assert "at base" in play.refusal("ada", "I target Cy")
    assert "already at base" in play.refusal("cy", "Returning to base")
    assert kinds(play.say("cy", "I target Bo")) == ["entered", "targeted"]
    assert play["Cy"].combatant


def test_s8_a_soldier_made_by_a_moderator_or_a_game_file_starts_in_the_skirmish(play):
    play.add("soldier", name="Turret")
    assert play["Turret"].combatant
    assert play["Ada"].combatant


def test_s8_nobody_returns_to_base_from_an_open_combat(combat):
    assert "“I withdraw” first" in combat.refusal("ada", "Returning to base")
    assert "under attack by Ada" in combat.refusal("bo", "Returning to base")


def test_s9_an_enemy_is_a_combatant_on_another_team(play):
    assert [enemy.name for enemy in play["Bo"].enemies()] == ["Ada"]
    assert "own team" in play.refusal("bo", "I target Droid")
    assert "themselves" in play.refusal("bo", "I target Bo")


def test_s9_a_soldier_with_no_team_is_a_side_alone(play):
    play.edit("Bo", team=None)
    play.edit("Droid", team=None)
    assert [enemy.name for enemy in play["Bo"].enemies()] == ["Ada", "Droid"]


def test_s9_a_combat_ends_when_the_two_become_allies(combat):
    assert events(combat.edit("Bo", team="Red"), "combat_ended")[0]["reason"] == "parted"


def test_s10_the_death_that_leaves_one_side_names_the_winner(combat):
    assert winners(combat.edit("Droid", health=0)) == []
    combat.edit("Bo", health=1)
    assert winners(combat.say("ada", "Firing Rifle at Bo x2", 6, 6)) == ["Red"]


def test_s10_so_does_a_departure(play):
    assert winners(play.say("ada", "Returning to base")) == ["Blue"]


def test_s10_a_winner_with_no_team_is_named(play):
    play.edit("Ada", team=None)
    play.edit("Bo", health=0)
    assert winners(play.edit("Droid", retired=True)) == ["Ada"]


def test_s10_those_at_base_who_could_still_enter_count(play):
    play.join("cy", name="Cy", team="Red")
    assert winners(play.edit("Ada", health=0)) == []
    assert winners(play.say("cy", "Lock and load. Returning to base")) == ["Blue"]


def test_s10_a_win_lapses_if_a_second_side_stands_again(play):
    play.edit("Ada", health=0)
    assert kinds(play.edit("Ada", health=5)) == ["revived", "skirmish_resumed"]
    assert play.game.outcome is None


def test_s10_end_skirmish_names_the_one_side_in_the_field(play):
    play.join("cy", name="Cy", team="Red")
    play.edit("Ada", health=0)
    assert winners(play.say("general", "End skirmish")) == ["Blue"]


def test_s10_end_skirmish_is_otherwise_a_draw_and_stops_all_fighting(combat):
    turn = combat.say("general", "End skirmish")
    assert (winners(turn), turn.played.kind, combat["Ada"].target) == ([None], "moderator", None)
    for order in ("I target Bo", "Firing Rifle at Bo"):
        assert "has ended" in combat.refusal("ada", order)
    assert "already ended" in combat.refusal("general", "End skirmish")


def test_s10_new_skirmish_ends_combats_and_gives_back_what_each_was_created_with(combat):
    combat.join("cy", name="Cy")
    combat.say("cy", "Set Accuracy 60 Dodge 59. Lock and load")
    combat.say("ada", "Firing Rifle at Bo x3", 4, 2, 5, 3, 7, 2)
    combat.edit("Droid", health=0, armor=9, kills=2)
    combat.say("general", "New skirmish")
    now = {
        name: (each.health, each.ammo, each.accuracy, each.dodge, each.location, each.target)
        for name in ("Ada", "Cy", "Droid")
        if (each := combat[name])
    }
    assert now == {
        "Ada": (10, 60, 50, 60, "in the Skirmish", None),
        "Cy": (10, 60, 0, 0, "at base", None),
        "Droid": (4, 60, 55, 50, "in the Skirmish", None),
    }
    assert (combat["Droid"].armor, combat["Droid"].kills) == (9, 2)


@pytest.mark.parametrize("order", ["End skirmish", "New skirmish", "End Ada's combat"])
def test_s10_only_a_moderator_gives_the_moderators_orders(combat, order):
    assert "Only a moderator" in combat.refusal("bo", order)

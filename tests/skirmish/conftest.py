"""The game of the worked round: Ada of Red against Bo and an unowned Droid of Blue."""

import pytest

from tests.factories import SkirmishFile
from tests.rules.play import Play


def skirmish(**house_rules):
    return Play(SkirmishFile(house_rules=house_rules))


def in_combat(**house_rules):
    """Ada has targeted Bo. She hits on more than 10, for 5; he hits back on more than 2, for 4."""
    play = skirmish(**house_rules)
    play.say("ada", "I target Bo")
    return play


def any_house_rules(pick):
    return {
        "shots": pick(["summed", "each"]),
        "return_fire": pick([True, True, False]),
        "return_fire_armor": pick(["defender", "attacker"]),
        "return_fire_costs_ammo": pick([True, False]),
        "attacker_fatigue_die": pick([0, 10, 60]),
        "defender_fatigue_die": pick([0, 5, 60]),
    }


@pytest.fixture
def play():
    return skirmish()


@pytest.fixture
def combat():
    return in_combat()

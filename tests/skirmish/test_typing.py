"""Every way of typing each Skirmish order, what is only talk, and what is refused as miswritten."""

import pytest

WAYS = {
    "Set Accuracy to 60 and Dodge to 59": [
        "Set Accuracy 60 Dodge 59",
        "Set Dodge 59 Accuracy 60",
        "set accuracy=60, dodge=59",
        "Set Accuracy = 60 and Dodge = 59.",
        "Set Accuracy to 60, and Dodge to 59!",
        "Set my Dodge to 59 and my Accuracy to 60",
        "SET  ACCURACY\u00a060   DODGE 59",
        "Set Accuracy: 60, Dodge: 59",
        "Set, Accuracy 60, Dodge 59",
        "Set Accuracy60 Dodge59",
    ],
    "Enter the Skirmish": [
        "Lock and load",
        "lock and load!",
        "Lock & load",
        "Lock ’n’ load",
        "Go. Lock and load",
    ],
    "Return to base": ["Returning to base", "returning  to base…", "Enough!\r\nRETURNING TO BASE."],
    "Carry Rifle and Pistol": [
        "Carry Rifle and Pistol",
        "carry rifle, pistol",
        "Carry “Rifle” & “Pistol”.",
        "Carry Rifle, and Pistol",
        "Carry the Rifle and the Pistol",
    ],
    "Carry Rifle": ["Carry Rifle"],
    "Target Bo": [
        "I target Bo",
        "i target bo",
        "I TARGET BO!!",
        "I target “Bo”.",
        "I target 'Bo'",
        "Hm. I target Bo",
    ],
    "Fire 1 shot from Rifle at Bo": [
        "Firing Rifle at Bo",
        "firing rifle at bo.",
        "Firing Rifle at Bo DICE6",
        "Firing Rifle at Bo DICE",
        "Firing Rifle at Bo, 1 shot",
        "Firing 1 shot from Rifle at Bo",
        "Firing my Rifle at Bo",
        'Firing "Rifle" at "Bo"',
    ],
    "Fire 3 shots from Rifle at Bo": [
        "Firing Rifle at Bo 3DICE6",
        "Firing Rifle at Bo 3dice6",
        "Firing Rifle at Bo: 3DICE6!",
        "Firing Rifle at Bo (3DICE6)",
        "Firing Rifle at Bo dice=3d6",
        "Firing Rifle at Bo dice+3d6",
        "Firing Rifle at Bo dice 3d6",
        "Firing Rifle at Bo x3",
        "Firing Rifle at Bo X3",
        "Firing Rifle at Bo ×3",
        "Firing Rifle at Bo x 3",
        "Firing Rifle at Bo 3x",
        "Firing Rifle at Bo – 3 shots",
        "Firing Rifle at Bo, 3 shots",
        "Firing Rifle at Bo, 3 shots, 3DICE6",
        "Firing 3 shots from Rifle at Bo",
        "Firing 3 shots with the Rifle at Bo",
        "Firing 3 shots from Rifle at Bo 3DICE6",
    ],
    "Withdraw": ["I withdraw", "i withdraw.", "Ouch! I  WITHDRAW!"],
    "End the Skirmish": ["End skirmish", "end the Skirmish."],
    "Start a new Skirmish": ["New skirmish", "NEW SKIRMISH!"],
    "End Ada's combat": ["End Ada's combat", "end ada’s combat."],
}


def reading(play, text):
    return [order.describe(play.state) for order in play.read(text)]


@pytest.mark.parametrize(("text", "says"), [(text, says) for says, ways in WAYS.items() for text in ways])
def test_an_order_reads_the_same_however_it_is_typed(play, text, says):
    assert reading(play, text) == [says]


@pytest.mark.parametrize(
    "text",
    [
        "Carry on",
        "Carry the day, lads",
        "Set phasers to stun",
        "Lock and load your minds",
        "Returning to base camp sounds nice",
        "I withdraw my remark",
        "I targeted Bo yesterday",
        "Firing squad, ready",
        "Firing attracts attention",
        "New skirmish rules are coming",
        "Should I target Bo?",
        "> I target Bo",
        "`Firing Rifle at Bo 3DICE6`",
    ],
)
def test_a_sentence_that_only_resembles_an_order_is_talk(play, text):
    assert play.read(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("I target Boo", "No soldier is called Boo. Did you mean Bo?"),
        ("I target", "needs a soldier's name"),
        ("I target Bo and Droid", "Could not read “and Droid”"),
        ("Firing Rifel at Bo", "No weapon is called Rifel. Did you mean Rifle?"),
        ("Firing Laser at Attila", "No weapon is called Laser"),
        ("Firing Rifle at Boo x3", "Did you mean Bo?"),
        ("Firing at Bo", "Name the weapon too"),
        ("Firing Rifle", "is not complete"),
        ("Firing Rifle at Bo 3DICE8", "its roll is 3DICE6"),
        ("Firing Rifle at Bo 3DICE6+2", "no modifier and no keep"),
        ("Firing Rifle at Bo dice=3d6kh1", "no modifier and no keep"),
        ("Firing Rifle at Bo x2 3DICE6", "both 2 and 3 shots"),
        ("Firing Rifle at Bo x2.5", "Could not read"),
        ("Firing Rifle at Bo -3 shots", "Could not read"),
        ("Firing Rifle at Bo x1001", "1,000 dice"),
        ("Firing Rifle at Bo x" + "9" * 5000, "too large"),
        ("Set Accuracy 60", "both stats at once"),
        ("Set Dodge 60 Dodge 50", "both stats at once"),
        ("Set Accuracy 59.5 Dodge 59", "whole numbers"),
        ("Carry Rifel", "Did you mean Rifle?"),
        ("Carry Rifle and Laser", "No weapon is called Laser"),
    ],
    ids=lambda text: text[:40],
)
def test_a_miswritten_order_is_refused_with_its_cause(combat, text, message):
    assert message in combat.refusal("ada", text)


def test_names_may_hold_the_words_of_the_orders(play):
    play.add("weapon", name="Hammer and Tongs at Dawn")
    play.add("soldier", name="Bo x3")
    assert reading(play, "Carry Hammer and Tongs at Dawn and Rifle") == [
        "Carry Hammer and Tongs at Dawn and Rifle"
    ]
    assert reading(play, "Firing Hammer and Tongs at Dawn at Bo x3 x2") == [
        "Fire 2 shots from Hammer and Tongs at Dawn at Bo x3"
    ]
    assert reading(play, f"Firing Rifle at {play['Bo'].typed} x3") == ["Fire 3 shots from Rifle at Bo"]


def test_dice_in_a_firing_order_are_the_attack_roll_and_dice_after_its_stop_are_not(play):
    assert reading(play, "I target Bo. Firing Rifle at Bo 3DICE6. For luck, DICE20. I withdraw") == [
        "Target Bo",
        "Fire 3 shots from Rifle at Bo",
        "Roll 1d20",
        "Withdraw",
    ]

"""A combat: targeting, the six steps of a round, and withdrawal (S11 to S23)."""

from combat.rules.refusals import Barred, Refusal, counted, listed
from combat.rules.skirmish import base
from combat.rules.skirmish.things import IN_THE_FIELD, Fighter, Gun, Skirmish
from combat.rules.state import Value
from combat.rules.turn import Turn


def hits(result: int, accuracy: int, dodge: int) -> bool:
    return result + accuracy > dodge


def damage(weapon: Gun, armor: int) -> int:
    return max(0, weapon.damage_rating - armor)


def return_weapon(defender: Fighter) -> Gun | None:
    """The highest-rated weapon that the Defender can shoot back with; of equals, the cheapest."""
    rules = Skirmish(defender.state)
    if not rules.return_fire:
        return None
    usable = defender.weapons
    if rules.return_fire_costs_ammo:
        usable = [weapon for weapon in usable if defender.most_shots(weapon)]
    if len(usable) == 1:
        return usable[0]
    return max(usable, key=lambda weapon: (weapon.damage_rating, -weapon.ammo_per_shot), default=None)


def return_fire_armor(attacker: Fighter, defender: Fighter) -> Fighter:
    """Whose Armor counts against return fire."""
    return defender if Skirmish(attacker.state).return_fire_armor == "defender" else attacker


def target(turn: Turn, attacker: Fighter, defender: Fighter) -> None:
    """S11 and S12. Naming the same Defender again carries on the open combat."""
    if defender == attacker:
        raise Barred(f"{attacker} cannot target themselves.")
    if defender.side == attacker.side:
        raise Barred(f"{defender} is on {attacker}'s own team, {attacker.side_name}. Target an enemy.")
    base.require_alive(attacker)
    base.require_running(turn)
    if attacker.target == defender.key:
        turn.tell("still_targeting", _about(attacker), soldier=attacker.name, target=defender.name)
        return
    if attacker.target:
        raise Refusal(f"{attacker} is already attacking {attacker.defender}. Post “I withdraw” first.")
    if defender.dead:
        raise Refusal(f"{defender} is already Dead.")
    if not defender.combatant:
        raise Refusal(f"{defender} is at base, where nobody can be targeted.")
    if not attacker.holster:
        raise Refusal(f"{attacker}'s Holster is empty. Fill it at base with “Carry …”, or ask a moderator.")
    if not attacker.can_fire:
        raise Refusal(f"{attacker} has {attacker.ammo} Ammo, too little for a shot from any weapon carried.")
    _require_rounds_left(turn, attacker)
    if attacker.location != IN_THE_FIELD:
        base.enter(turn, attacker)
    attacker.target, attacker.combat = defender.key, turn.new_key("combat")
    turn.tell("targeted", _about(attacker), soldier=attacker.name, target=defender.name)


def check_shot(turn: Turn, attacker: Fighter, defender: Fighter, weapon: Gun, shots: int) -> None:
    """Step 1, and all else that could refuse a round."""
    if weapon.key not in attacker.holster:
        carried = f"It holds {listed(attacker.weapons)}." if attacker.holster else "It is empty."
        raise Barred(f"{weapon} is not in {attacker}'s Holster. {carried}")
    if not 1 <= shots <= weapon.max_shots:
        most = "1 shot" if weapon.max_shots == 1 else f"1 to {weapon.max_shots} shots"
        raise Barred(f"{weapon} fires {most} a round, not {shots:,}.")
    base.require_alive(attacker)
    if shots > (affordable := attacker.most_shots(weapon)):
        way_out = f"That pays for {counted(affordable, 'shot')}." if affordable else "Try another weapon."
        raise Barred(
            f"Firing {counted(shots, 'shot')} from {weapon} takes {shots * weapon.ammo_per_shot} Ammo, "
            f"and {attacker} has {attacker.ammo}. {way_out}"
        )
    if attacker.target != defender.key:
        if defender.dead:
            raise Refusal(f"{defender} is already Dead.")
        if attacker.target:
            raise Refusal(
                f"{attacker} is attacking {attacker.defender}, not {defender}. "
                "Post “I withdraw” to leave that combat."
            )
        raise Refusal(f"{attacker} has not targeted {defender}. Start with “I target {defender.typed}.”")
    _require_rounds_left(turn, attacker)


def fire(turn: Turn, attacker: Fighter, defender: Fighter, weapon: Gun, shots: int) -> None:
    """One round. A death cuts it short; settling the turn then ends the combat, or forces step 6."""
    check_shot(turn, attacker, defender, weapon, shots)
    rules, last = Skirmish(turn), attacker.last_round
    number = last["number"] + 1 if last else 1
    attacker.last_round = {"number": number, "weapon": weapon.key, "shots": shots}
    if rules.rounds_per_day is not None:
        attacker.fired_today = {turn.today: attacker.fired_today.get(turn.today, 0) + 1}
    combat = str(attacker.combat)

    # Step 2: the Attacker shoots.
    facts = _shoot(turn, attacker, defender, weapon, shots, defender, pays=True, each=rules.shots == "each")
    turn.tell("fired", (attacker.key, defender.key, weapon.key, combat), round=number, **facts)
    if defender.dead:
        return

    # Step 3: the Defender shoots back.
    if answer := return_weapon(defender):
        armored = return_fire_armor(attacker, defender)
        facts = _shoot(turn, defender, attacker, answer, 1, armored, pays=rules.return_fire_costs_ammo)
        turn.tell("returned_fire", (defender.key, attacker.key, answer.key, combat), **facts)
        if attacker.dead:
            return
    elif rules.return_fire:
        turn.tell(
            "no_return_fire", (defender.key, combat), soldier=defender.name, armed=bool(defender.holster)
        )

    # Steps 4 and 5: both tire.
    _tire(turn, attacker, rules.attacker_fatigue_die, combat)
    _tire(turn, defender, rules.defender_fatigue_die, combat)


def withdraw(turn: Turn, attacker: Fighter) -> None:
    """Step 6, by choice."""
    base.require_alive(attacker)
    if not attacker.target:
        raise Refusal(f"{attacker} is not attacking anyone, and only an Attacker withdraws.")
    end(turn, attacker, "withdrew")


def end(turn: Turn, attacker: Fighter, reason: str) -> None:
    """End the Attacker's combat. The reason is "withdrew", "no_ammo", "death", "moderator" or "parted"."""
    defender = attacker.defender
    turn.tell("combat_ended", _about(attacker), soldier=attacker.name, target=defender.name, reason=reason)
    attacker.target = attacker.combat = attacker.last_round = None


def _about(attacker: Fighter) -> tuple[str, ...]:
    return attacker.key, str(attacker.target), str(attacker.combat)


def _require_rounds_left(turn: Turn, attacker: Fighter) -> None:
    if attacker.rounds_left(turn.today) == 0:
        cap = counted(Skirmish(turn).rounds_per_day or 0, "round")
        raise Refusal(f"{attacker} has fired today's {cap}. The count starts again at midnight UTC.")


def _shoot(
    turn: Turn,
    shooter: Fighter,
    victim: Fighter,
    weapon: Gun,
    count: int,
    armored: Fighter,
    *,
    pays: bool,
    each: bool = False,
) -> dict[str, Value]:
    ammo, health = shooter.ammo, victim.health
    accuracy, dodge, armor = shooter.accuracy, victim.dodge, armored.armor
    ammo_left = ammo - count * weapon.ammo_per_shot if pays else ammo
    rating, harm, health_left = weapon.damage_rating, damage(weapon, armor), health
    faces = turn.roll(count, rating)
    shots = []
    for dice in [[face] for face in faces] if each else [faces]:
        if not health_left:
            break
        result = sum(dice)
        hit = hits(result, accuracy, dodge)
        shots.append({"faces": dice, "total": result + accuracy, "hit": hit})
        if hit:
            health_left = max(0, health_left - harm)
    shooter.ammo, victim.health = ammo_left, health_left
    if not health_left:
        shooter.kills += 1
    return {
        "soldier": shooter.name,
        "target": victim.name,
        "weapon": weapon.name,
        "rating": rating,
        "faces": faces,
        "shots": shots,
        "accuracy": accuracy,
        "dodge": dodge,
        "armor": armor,
        "armor_of": armored.name,
        "damage": harm,
        "ammo": [ammo, ammo_left],
        "health": [health, health_left],
    }


def _tire(turn: Turn, soldier: Fighter, sides: int, combat: str) -> None:
    if not sides:
        return
    [face] = turn.roll(1, sides)
    accuracy, dodge = soldier.accuracy, soldier.dodge
    soldier.accuracy, soldier.dodge = accuracy - face, dodge - face
    turn.tell(
        "tired",
        (soldier.key, combat),
        soldier=soldier.name,
        sides=sides,
        face=face,
        accuracy=[accuracy, accuracy - face],
        dodge=[dodge, dodge - face],
    )

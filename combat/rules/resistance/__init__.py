"""The Resistance ruleset, R1 to R33 of rules.md."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial

from combat.rules.cursor import Cursor
from combat.rules.dice import Pool
from combat.rules.orders import Order
from combat.rules.resistance import (
    challenge_orders,
    consequences,
    firefight_orders,
    forecasts,
    slips,
    sparring,
)
from combat.rules.resistance.advantages import STATS, rollable
from combat.rules.resistance.challenge import Challenge, voice
from combat.rules.resistance.rolling import judge
from combat.rules.resistance.things import DEAD, Armament, Character, Quest
from combat.rules.ruleset import Fighting, Ruleset
from combat.rules.state import GAME, Change, Fields, State
from combat.rules.things import MODERATORS, Actor
from combat.rules.turn import Event, Turn

_OF_A_FIREFIGHT = frozenset({"place", "ambush", "aim", "suppression", "orders"})


class Resistance(Ruleset):
    key = "resistance"
    name = "Resistance"
    summary = "A quest led by a QM: race to roll for challenges, and give secret orders in firefights."
    example = "Roll"

    game = Quest
    soldier = Character
    weapon = Armament
    orders = (*challenge_orders.ORDERS, *firefight_orders.ORDERS)
    joining = ("name", "team", *STATS, "holster")
    shares_soldiers = True
    remedies = {
        "Heal": consequences.heal,
        "Revive": consequences.revive,
        "Resupply": consequences.resupply,
        "End combat": consequences.end_combat,
    }

    # For the templates.
    challenge = staticmethod(Challenge.latest)
    challenge_odds = staticmethod(forecasts.of_challenge)
    ready_orders = staticmethod(forecasts.ready_orders)
    rollable = staticmethod(rollable)
    judge = staticmethod(judge)

    def suggested(self, state: State) -> Fields:
        """The side that most players are on, and the armory's first weapon."""
        teams = Counter(soldier.team for soldier in state.each(Character) if soldier.commanded)
        team = teams.most_common(1)[0][0] if teams else None
        holster = state.register("weapon").keys[: min(1, Quest(state).holster_size)]
        return {"holster": holster} | ({"team": team} if team else {})

    def settle(self, turn: Turn, was: Mapping[str, Fields]) -> None:
        consequences.settle(turn, was)

    def claim_roll(self, turn: Turn, pool: Pool) -> Order | None:
        return challenge_orders.claim_roll(turn, pool)

    def holds_secret(self, folded: str) -> bool:
        return slips.holds_secret(folded)

    def check_talk(self, cursor: Cursor, end: int) -> None:
        slips.check_talk(cursor, end)

    def premises(self, change: Change) -> Iterable[tuple[str, str]]:
        """Orders and the like are for one round of one firefight."""
        return [(GAME, "firefight")] if change.field in _OF_A_FIREFIGHT else ()

    def waiting(self, state: State, actor: Actor) -> list[str]:
        quest, challenge, needs = Quest(state), Challenge.open(state), []
        if challenge and not challenge.missing:
            undecided = challenge.undecided(state)
            if voice(actor) in undecided or (actor.moderator and MODERATORS in undecided):
                needs.append("Spend Luck on the challenge, or tally it.")
        elif challenge:
            own = next(Character.owned_by(state, actor), None)
            soldier = challenge.stand_in(state) if challenge.soldier and not actor.moderator else own
            if not challenge.why_not_counted(state, actor, soldier):
                needs.append(f"A challenge of {challenge.stat_name} needs your roll.")
        if fight := quest.firefight:
            awaited, player = quest.awaited, actor._replace(moderator=False)
            needs += [
                f"{each} needs orders for round {fight['round']}." for each in awaited if each.obeys(player)
            ]
            if actor.moderator and not awaited:
                needs.append(f"Round {fight['round']} is ready to resolve.")
        return needs

    def concerns_everyone(self, change: Change) -> bool:
        return change.field in ("place", "condition", "shared") or super().concerns_everyone(change)

    def tactics(self) -> Mapping[str, Fighting]:
        return {name: partial(sparring.fight, cover) for name, cover in sparring.FIELDS.items()}

    def refresh(self, turn: Turn, key: str) -> None:
        super().refresh(turn, key)
        consequences.resupply(turn, key)

    def scores(self, event: Event) -> Iterable[tuple[str, str, int]]:
        """A soldier's damage is the hits that did more than graze."""
        if event["kind"] == "hurt" and event["fell"] == DEAD:
            return [(event["about"][0], "kills", 1)]
        if event["kind"] != "attack":
            return ()
        shooter, harmful = event["about"][0], sum(wound["harm"] != "graze" for wound in event["wounds"])
        return (
            (shooter, "shots", event["shots"]),
            (shooter, "hits", event["hits"]),
            (shooter, "damage", harmful),
        )


ruleset = Resistance()

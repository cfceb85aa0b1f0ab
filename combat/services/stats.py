"""Edits made on a form: a cell, or a soldier's row."""

from django.contrib.auth.models import User

from combat.models import Entry
from combat.rules.editing import require_unchanged
from combat.rules.stat_edits import set_stats
from combat.rules.state import Fields
from combat.rules.things import Soldier
from combat.services.writer import Writer


def edit_stats(
    writer: Writer, user: User, key: str, values: Fields, *, shown: Fields, comment: str
) -> Entry | None:
    """Set stats by field. `shown` has each as the form showed it, and refuses it if it has changed since."""
    game = writer.game
    turn = writer.begin(game.actor(user))
    soldier: Soldier = game.ruleset.soldier(turn, key)
    require_unchanged(soldier, values, shown)
    set_stats(turn, soldier, values)
    turn.settle()
    if not turn.changes():
        return None
    return writer.append(turn, user, "moderator" if turn.actor.moderator else "edit", comment)

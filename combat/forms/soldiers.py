"""A player's forms for a soldier: joining a game, and editing stats."""

from collections.abc import Sequence

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict

from combat.comments.reader import LONGEST_COMMENT, tidied
from combat.forms.things import SpecFields
from combat.models import Entry
from combat.rules.fields import Reference, References
from combat.rules.refusals import Refusal
from combat.rules.things import Soldier, Stat
from combat.selectors.games import Snapshot
from combat.services import comments, members, stats
from combat.services.writer import Writer


class JoinForm(SpecFields, forms.Form):
    def __init__(self, game: Snapshot, user: User, data: QueryDict | None = None) -> None:
        super().__init__(data)
        specs = game.ruleset.soldier.specs(game.state)
        offered = [specs[key] for key in game.ruleset.joining]
        self.add_specs(
            game,
            [
                s
                for s in offered
                if not isinstance(s, Reference | References) or game.state.register(s.to).keys
            ],
        )
        self.initial = {**self.initial, "name": user.username[:40]}
        self.user = user

    def save(self, writer: Writer) -> Entry:
        comments.count_against_limit(self.user)
        return members.join(writer, self.user, self.values)


class StatsForm(SpecFields, forms.Form):
    """Some of a soldier's stats, and a comment on the edit."""

    comment = forms.CharField(
        required=False,
        max_length=LONGEST_COMMENT,
        label_suffix="",
        help_text="Optional. The log shows it as text.",
    )

    def __init__(
        self, game: Snapshot, soldier: Soldier, columns: Sequence[Stat], data: QueryDict | None
    ) -> None:
        super().__init__(data)
        self.soldier = soldier
        self.add_specs(game, [stat.spec for stat in columns], soldier.fields)
        self.order_fields(list(self.specs))

    def save(self, writer: Writer, user: User) -> Entry | None:
        comments.admit(writer.game, user)
        comment = tidied(self.cleaned_data["comment"])
        if comment and not self.values:
            raise Refusal("No value has changed. Change one, or post your words in the comment box.")
        return stats.edit_stats(
            writer, user, self.soldier.key, self.values, shown=self.shown, comment=comment
        )

"""Columns and filters for the desk's lists. Both read the game's state, so they cost no query."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.db.models.fields.json import KeyTransform
from django.http import HttpRequest

from combat.models import THING_MODELS
from combat.rules.fields import Reference, References, Spec
from combat.rules.things import Thing
from combat.selectors.games import Snapshot

Column = Callable[[Any], object]


def column(heading: str, cell: Column, ordering: Any = None) -> Column:
    return admin.display(description=heading, ordering=ordering)(lambda row: cell(row))


def spec_column(game: Snapshot, kind: str, spec: Spec[Any]) -> Column:
    def cell(row: Any) -> str:
        value = game.state.things.get(row.key, {}).get(spec.key, spec.default)
        return game.name_of(value) if isinstance(spec, Reference) and value else spec.show(value, game.state)

    ordering = spec.key if spec.key in THING_MODELS[kind].COLUMNS else KeyTransform(spec.key, "values")
    return column(spec.name, cell, None if isinstance(spec, References) else ordering)


def choice_filter(
    game: Snapshot, heading: str, tests: Mapping[str, tuple[str, Callable[[Any], object]]]
) -> type[admin.SimpleListFilter]:
    """A filter whose choices are each a value for the address, a label and a test of a thing."""

    class Filter(admin.SimpleListFilter):
        title = heading
        parameter_name = heading.lower()

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(value, label) for value, (label, _) in tests.items()]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            if (chosen := tests.get(self.value() or "")) is None:
                return queryset
            return passing(game, queryset, chosen[1])

    return Filter


def passing(game: Snapshot, rows: QuerySet[Any], test: Callable[[Thing], object]) -> QuerySet[Any]:
    kind = next(kind for kind, model in THING_MODELS.items() if model is rows.model)
    things = (game.ruleset.thing(game.state, key) for key in game.state.things if key.startswith(f"{kind}:"))
    return rows.filter(key__in=[thing.key for thing in things if test(thing)])

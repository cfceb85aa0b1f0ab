"""A form for any thing, built from its specs. It hands on only the fields that the user changed."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson
from django import forms

from combat.rules.fields import Choice, Number, OptionalNumber, Reference, References, Spec
from combat.rules.refusals import Refusal, Stale
from combat.rules.state import Fields, Value
from combat.selectors.games import Snapshot


def field_for(spec: Spec[Any], game: Snapshot) -> forms.Field:
    """A field that draws the right control. The spec validates, so the messages are the rules' own."""
    widget: forms.Widget = forms.TextInput()
    if isinstance(spec, Number | OptionalNumber):
        limits = {"min": spec.minimum, "max": spec.maximum}
        widget = forms.NumberInput({name: limit for name, limit in limits.items() if limit is not None})
    elif isinstance(spec, Choice):
        widget = forms.Select(choices=[(choice, choice) for choice in spec.choices])
    elif isinstance(spec, Reference):
        widget = forms.Select(choices=[("", f"No {spec.name.lower()}"), *_options(spec.to, game)])
    elif isinstance(spec, References):
        widget = forms.CheckboxSelectMultiple(choices=_options(spec.to, game))
    elif spec.kind == "flag":
        widget = forms.CheckboxInput()
    return forms.Field(label=spec.name, help_text=spec.help, required=False, widget=widget, label_suffix="")


def _options(kind: str, game: Snapshot) -> list[tuple[str, str]]:
    return [(key, game.name_of(key)) for key in game.state.register(kind).keys]


class SpecFields(forms.BaseForm):
    """Gives a form a field for each spec. Once it is valid, `values` has what the user changed.

    A hidden field carries the values that the form first showed, as `shown` once it is valid.
    """

    def add_specs(self, game: Snapshot, specs: Iterable[Spec[Any]], current: Fields | None = None) -> None:
        """`current` has the fields of the thing to edit. For a new thing, every value counts as changed."""
        self.game = game
        self.specs = {spec.key: spec for spec in specs}
        self.editing = current is not None
        self.values: dict[str, Value] = {}
        self.shown: dict[str, Value] = {
            key: (current or {}).get(key, s.default) for key, s in self.specs.items()
        }
        initial = dict(self.initial)
        for key, spec in self.specs.items():
            self.fields[key] = field_for(spec, game)
            as_stored = isinstance(spec, Reference | References) or spec.kind == "flag"
            initial[key] = self.shown[key] if as_stored else spec.show(self.shown[key], game.state)
        if self.editing:
            self.fields["shown"] = forms.JSONField(widget=forms.HiddenInput, required=False)
            initial["shown"] = self.shown
        self.initial = initial

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if isinstance(cleaned.get("shown"), Mapping):
            self.shown = dict(cleaned["shown"])
        for key, spec in self.specs.items():
            # A stat added since the form was drawn has no control, and must not read as emptied.
            if self.editing and key not in self.shown:
                continue
            typed, shown = cleaned.get(key), self.shown[key]
            if isinstance(spec, References) and isinstance(shown, list):
                # Tick boxes know nothing of order or of doubles, so what stays ticked stays as it was.
                ticked = typed or []
                typed = [each for each in shown if each in ticked] + [
                    each for each in ticked if each not in shown
                ]
            try:
                value = shown if self.editing and typed == shown else spec.clean(typed, self.game.state)
            except Refusal as refusal:
                self.add_error(key, str(refusal))
            else:
                if not self.editing or value != shown:
                    self.values[key] = value
        return cleaned

    def refuse(self, refusal: Refusal) -> None:
        """Show a refusal from the rules beside its field. After a stale one, saving again overwrites."""
        self.add_error(refusal.field if refusal.field in self.fields else None, str(refusal))
        if isinstance(refusal, Stale):
            data: Any = self.data
            self.data = data = data.copy()
            data[self.add_prefix("shown")] = orjson.dumps(
                {**self.shown, str(refusal.field): refusal.now}
            ).decode()

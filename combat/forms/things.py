"""A form for any thing, built from its specs. It hands on only the fields that the user changed."""

from collections.abc import Iterable
from typing import Any

import orjson
from django import forms
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from combat.rules.fields import Choice, Number, OptionalNumber, Reference, References, Spec, cell_text
from combat.rules.refusals import Refusal, Stale
from combat.rules.state import Fields, Value
from combat.selectors.games import Snapshot


class Slots(forms.Select):
    """A menu for each item of a list, and two more to add to it."""

    use_fieldset = True

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        menus = []
        for place, item in enumerate([*(value or ()), "", ""], 1):
            own = {**attrs, "id": f"{attrs['id']}_{place}", "aria-label": f"Slot {place}"}
            menus.append([super().render(name, item, own, renderer)])
        return format_html_join("", "{}", menus)

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [item for item in data.getlist(name) if item]


def field_for(spec: Spec[Any], game: Snapshot, value: Value = None, *, slots: bool = False) -> forms.Field:
    """A field that draws the right control. The spec validates, so the messages are the rules' own."""
    widget: forms.Widget = forms.TextInput()
    if isinstance(spec, Number | OptionalNumber):
        limits = {"min": spec.minimum, "max": spec.maximum}
        widget = forms.NumberInput({name: limit for name, limit in limits.items() if limit is not None})
    elif isinstance(spec, Choice):
        widget = forms.Select(choices=[(choice, choice) for choice in spec.choices])
    elif isinstance(spec, Reference):
        options = dict([("", f"No {spec.name.lower()}"), *options_for(spec.to, game)])
        if value:  # A removed player still owns their soldier, and saving the form must not change that.
            options.setdefault(value, f"{game.name_of(value)} (removed)")
        widget = forms.Select(choices=list(options.items()))
    elif isinstance(spec, References) and slots:
        widget = Slots(choices=[("", "Empty"), *options_for(spec.to, game)])
    elif isinstance(spec, References):
        widget = forms.CheckboxSelectMultiple(choices=options_for(spec.to, game))
    elif spec.kind == "flag":
        widget = forms.CheckboxInput()
    return forms.Field(label=spec.name, help_text=spec.help, required=False, widget=widget, label_suffix="")


def options_for(kind: str, game: Snapshot) -> list[tuple[str, str]]:
    return [(key, game.name_of(key)) for key in game.state.register(kind).keys]


def _read_shown(text: str) -> dict[str, Value]:
    try:
        return {**orjson.loads(text)}
    except (orjson.JSONDecodeError, TypeError):
        raise forms.ValidationError("This form has been damaged. Open the page afresh.") from None


def _as_typed(shown: Value) -> str:
    """A value that came back from the browser, and so may be any JSON, as its control first showed it."""
    return cell_text([str(item) for item in shown] if isinstance(shown, list) else shown)


class SpecFields(forms.BaseForm):
    """Gives a form a field for each spec. Once it is valid, `values` has what the user changed.

    A hidden field carries the values that the form first showed, as `shown` once it is valid.
    """

    slots = False  # Whether a Holster is a row of menus, which keeps its order and doubles, or tick boxes.

    def add_specs(self, game: Snapshot, specs: Iterable[Spec[Any]], current: Fields | None = None) -> None:
        """`current` has the fields of the thing to edit. For a new thing, every value counts as changed."""
        self.game = game
        self.specs = {spec.key: spec for spec in specs}
        self.editing = current is not None
        self.values: dict[str, Value] = {}
        self._current = {key: (current or {}).get(key, spec.default) for key, spec in self.specs.items()}
        self.shown: dict[str, Value] = self._current
        initial = dict(self.initial)
        for key, spec in self.specs.items():
            self.fields[key] = field_for(spec, game, self.shown[key], slots=self.slots)
            as_stored = isinstance(spec, Reference | References) or spec.kind == "flag"
            initial[key] = self.shown[key] if as_stored else spec.show(self.shown[key], game.state)
        if self.editing:
            self.fields["shown"] = forms.CharField(widget=forms.HiddenInput, required=False)
            initial["shown"] = orjson.dumps(self.shown).decode()
        self.initial = initial

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if cleaned.get("shown"):
            self.shown = _read_shown(cleaned["shown"])
        for key in self.shown.keys() - self.specs.keys():
            typed = self.data.get(self.add_prefix(key))
            if typed is not None and typed != _as_typed(self.shown[key]):
                name = self.game.name_of(key) if key in self.game.state.things else "A field that you changed"
                self.add_error(None, f"{name} can no longer be edited here. Save again to keep the rest.")
        for key, spec in self.specs.items():
            # A stat added since the form was drawn has no control, and must not read as emptied.
            if self.editing and key not in self.shown:
                continue
            typed, shown = cleaned.get(key), self.shown[key]
            untouched = typed == shown or (shown == self._current[key] and typed == self.initial[key])
            try:
                value = shown if self.editing and untouched else spec.clean(typed, self.game.state)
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

"""The ways in which the rules say no."""

from collections.abc import Iterable, Sequence

MOST_MISTAKES = 20


class Refusal(Exception):
    """An order or edit cannot be carried out. The message gives the cause and the way out.

    `field` names the value at fault, for forms. `offer` is a comment that would work instead.
    """

    def __init__(self, message: str, *, field: str | None = None, offer: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        self.offer = offer


class Barred(Refusal):
    """A refusal that no roll of the dice could lift, such as firing a weapon that one does not carry.

    It refuses a whole comment even when it follows an order that rolls. Any other refusal there
    only skips its own order.
    """


class Unready(Refusal):
    """A refusal that only an earlier order could have lifted, such as firing with no target.

    It is Barred, unless the dice decide whether some earlier order of the comment is carried out.
    """


class Stale(Refusal):
    """A form would overwrite a change that it has not shown. `now` is the field's present value."""

    def __init__(self, message: str, field: str, now: object) -> None:
        super().__init__(message, field=field)
        self.now = now


class Mistakes(Refusal):
    """All that is wrong with a file, so that it can be put right in one go."""

    def __init__(self, messages: Sequence[str]) -> None:
        super().__init__("\n".join(messages))
        self.messages = list(messages)


class MistakeList(list[str]):
    def note(self, message: str) -> None:
        self.append(message)
        if len(self) == MOST_MISTAKES:
            raise Mistakes([*self, f"Reading stopped at {MOST_MISTAKES} mistakes, so there may be more."])

    def refuse(self) -> None:
        if self:
            raise Mistakes(self)


def listed(words: Iterable[object], last: str = "and") -> str:
    """Join words as a sentence would: "Ada, Bo and Cy"."""
    *others, final = [str(word) for word in words] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"

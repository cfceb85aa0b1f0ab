"""Catches a secret order that is so miswritten that it would be published as talk."""

import re

from combat.rules.cursor import END, Cursor, Named
from combat.rules.refusals import Refusal
from combat.rules.resistance import challenge_orders, typed_actions
from combat.rules.resistance.challenge_orders import VERSUS
from combat.rules.resistance.things import Quest
from combat.rules.resistance.typed_actions import ANY_VERB, BULLET, places_of

# "My orders:", "Order -", "Odrers (round 1):" and the like, just before an action.
_ORDERS = (
    r"(?<![^\W_])o(?!dds)[rdes]{3,6}(?![^\W_])(?:[^\n:.!?]{0,30}:)?(?:\[/[biu]\])?"
    rf"[^a-z0-9.,!?]{{1,12}}{BULLET}(?={ANY_VERB})"
)
_CHALLENGE = r"(?<![^\W_])cha?l{1,3}[ae]?n?ge?(?![^\W_])"
_HEADING = re.compile(rf"(?P<orders>{_ORDERS})|{_CHALLENGE}[^\n:.]{{0,12}}[:-]")
_SECRET_ORDERS = re.compile(rf"(?<![^\W_])orders[*_]{{0,3}} ?:|{_ORDERS}")
_HIDDEN = re.compile(rf"(?<![^\W_]){challenge_orders.HIDDEN}(?![^\W_])")
_AS_TALK = "To show it as talk, put it in backticks."


def holds_secret(folded: str) -> bool:
    return bool(_SECRET_ORDERS.search(folded) or (re.search(_CHALLENGE, folded) and _HIDDEN.search(folded)))


def check_talk(cursor: Cursor, end: int) -> None:
    text, start = cursor.text, cursor.position
    for heading in _HEADING.finditer(text, start, end):
        if heading["orders"]:
            if Quest(cursor.state).firefight and _acts(cursor.at(heading.end())):
                raise Refusal(
                    "These look like orders, but would be posted as talk for everybody to read. "
                    f"Start their sentence with “Orders:”, like “{typed_actions.LIKE}”. {_AS_TALK}"
                )
            continue
        nearby = text[max(start, heading.start() - 20) : min(end, heading.end() + 250)]
        if _HIDDEN.search(nearby) and re.search(VERSUS, nearby):
            raise Refusal(
                "This looks like a hidden challenge, but would be posted as talk, number and all. "
                f"Start its sentence like “{challenge_orders.LIKE}, hidden”. {_AS_TALK}"
            )


def _acts(cursor: Cursor) -> bool:
    """Whether the verb at the cursor goes on as an action does: "hold the line" does not."""
    cursor.take(ANY_VERB)
    return bool(
        cursor.sees(rf"""(?=[,"0-9]|x[0-9]|(?:at|with|then)\b)|{END}""")
        or any(cursor.sees(Named(kind)) for kind in ("soldier", "weapon"))
        or cursor.sees("(?:to|into|on)?", "(?:the)?", places_of(cursor))
    )

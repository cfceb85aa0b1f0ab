"""Live updates: the partials that bring a page from one entry to a later one, and the stream of them."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from markupsafe import Markup

from combat.models import Entry
from combat.rules.state import GAME, kind_of
from combat.rules.things import Seat
from combat.selectors import games, history, log
from combat.selectors.games import Snapshot
from combat.views.access import readable, whole_number
from combat.views.entries import shown
from combat.views.jinja import macro
from combat.views.table import Table

PAGE = 100  # The most entries in one update.
HEADING = ("name", "about", "public", "retired")  # The fields that game/heading.html shows.


class Watch(NamedTuple):
    game_id: int
    after: int
    user_id: int | None
    members_only: bool


class Broadcast(NamedTuple):
    """One server-sent event. `readers` has the ids of those who may get it, or is None for anybody."""

    last: int
    payload: bytes
    readers: frozenset[int] | None


class LiveResponse(HttpResponse):
    """The start of a stream. Our server holds it open. Under any other it ends, and the page asks again."""

    def __init__(self, content: bytes, watch: Watch) -> None:
        headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
        super().__init__(content, content_type="text/event-stream", headers=headers)
        self.watch = watch


@require_safe
def stream(request: HttpRequest, slug: str) -> HttpResponse:
    game = readable(request, slug)
    resumed = whole_number(request.headers.get("Last-Event-ID"))
    asked = whole_number(request.GET.get("after")) if resumed is None else resumed
    after = game.head if asked is None else asked
    body = b"retry: 1000\n\n"
    if after > game.head or (resumed is None and _diverged(game, after, request.GET.get("hash"))):
        # The reader has a history that this site does not, as after a restore.
        body, after = body + b"event: reload\ndata:\n\n", game.head
    elif after < game.head:
        after, event = _event(game, after, game.head)
        body += event
    return LiveResponse(body, Watch(game.id, after, request.user.pk, not game.settings.public))


def broadcast(game_id: int, after: int, until: int | None = None) -> Broadcast | None:
    game = games.current(game_id)
    last = game.head if until is None else min(game.head, until)
    return Broadcast(*_event(game, after, last), _readers(game)) if last > after else None


def update(game: Snapshot, entries: Sequence[Entry]) -> Markup:
    """A run of entries, with the table's rows and the older entries that they outdate."""
    changes = [change for entry in entries for change in entry.changes]
    keys = dict.fromkeys(change.thing for change in changes)
    owned = game.state.register("soldier").by_owner
    soldiers = [key for key in keys if key.startswith("soldier:")] + [
        s for key in keys for s in owned.get(key, ())
    ]
    reshaped = any(
        kind_of(key) in ("stat", "team", "weapon") or (field == "name" and old and new)
        for key, field, old, new in changes
    )
    events = [event for entry in entries for event in entry.content["events"]]
    amended = {number for event in events for number in event.get("amends", ())}
    # An erased name or a long rollback outdates too much of the log to send.
    relog = len(amended) > PAGE or any(event["kind"] == "author_erased" for event in events)
    older = history.numbered(game.id, amended) if amended and not relog else []
    everyone = any(game.ruleset.concerns_everyone(change) for change in changes)
    return macro("game/update.html", "update")(
        game,
        entries=shown(game, entries),
        amended=shown(game, older),
        relog=relog,
        retitled=any(key == GAME and field in HEADING for key, field, _, _ in changes),
        table=Table(game),
        soldiers=None if reshaped else soldiers,
        concerns=["*"] if everyone else keys,
    )


def _event(game: Snapshot, after: int, last: int) -> tuple[int, bytes]:
    last = min(last, after + PAGE)
    html = str(update(game, log.entries_after(game.id, after, last)))
    return last, f"id: {last}\ndata: {html.replace(chr(10), ' ').replace(chr(13), ' ')}\n\n".encode()


def _diverged(game: Snapshot, after: int, their_hash: str | None) -> bool:
    if not their_hash or not after:
        return False
    if after == game.head:
        return their_hash != game.hash
    return their_hash != Entry.objects.values_list("hash", flat=True).get(game=game.id, number=after)


def _readers(game: Snapshot) -> frozenset[int] | None:
    if game.settings.public:
        return None
    members = (user for user, seat in game.seats.items() if Seat(game.state, seat).active)
    return frozenset([*members, *User.objects.filter(is_superuser=True).values_list("pk", flat=True)])

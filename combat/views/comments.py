"""Posting a comment, and previewing one."""

from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from combat.comments.referee import Rehearsal, Step
from combat.forms.comments import CommentForm, DraftForm
from combat.rules.refusals import Refusal
from combat.rules.undo import reversed_in
from combat.selectors.games import Snapshot
from combat.services import limits
from combat.services.comments import TokenReused, TooFast
from combat.services.recording import labelled_changes
from combat.views.access import htmx, locked, readable
from combat.views.changes import ChangeLine, change_lines
from combat.views.game import page
from combat.views.jinja import macro
from combat.views.live import update
from combat.views.panels import Panel


class Reading(NamedTuple):
    """What the comment box says of a text: its steps, or why it is refused."""

    text: str
    steps: list[Step] = []
    refusal: Refusal | None = None
    could_be_talk: bool = False
    undone: list[int] = []
    changes: list[ChangeLine] = []
    posted: bool = False


@require_POST
def post(request: HttpRequest, slug: str) -> HttpResponse:
    user = request.user
    if not isinstance(user, User) or not user.is_authenticated:
        return _signed_out(request, slug)
    form = CommentForm(request.POST, user)
    form.is_valid()
    refusal = None
    with locked(request, slug) as writer:
        try:
            entry, new = form.save(writer)
        except Refusal as caught:  # Caught inside the transaction, so that it still counts towards the limit.
            refusal = caught
    game = writer.game
    if refusal:
        talk = not isinstance(refusal, TooFast | TokenReused) and form.could_be_talk(game)
        reading = Reading(form.typed, refusal=refusal, could_be_talk=talk, posted=True)
        response = _answer(request, game, reading, 429 if isinstance(refusal, TooFast) else 422)
        if isinstance(refusal, TooFast):
            response["Retry-After"] = refusal.wait
        return response
    if not htmx(request):
        chosen = request.POST.get("as", "")
        return redirect(f"{game.url}{f'?as={chosen}' if chosen in game.state.things else ''}#play")
    posted = macro("game/update.html", "posted")
    return HttpResponse(posted(update(game, [entry]), Panel(request, game), None if new else entry.number))


@require_POST
def preview(request: HttpRequest, slug: str) -> HttpResponse:
    user = request.user
    if not isinstance(user, User) or not user.is_authenticated:
        return _signed_out(request, slug)
    game = readable(request, slug)
    form = DraftForm(request.POST, user)
    if not form.typed.strip():
        return _answer(request, game, Reading(""))
    if limits.spend(f"preview:{user.pk}", settings.GNDT_PREVIEWS_PER_MINUTE):
        return _answer(
            request, game, Reading(form.typed, refusal=Refusal("Too many previews. You can still post.")), 429
        )
    try:
        reading = _read(game, form.typed, form.preview(game))
    except Refusal as refusal:
        reading = Reading(form.typed, refusal=refusal, could_be_talk=form.could_be_talk(game))
    return _answer(request, game, reading)


def _read(game: Snapshot, text: str, rehearsal: Rehearsal) -> Reading:
    turn = rehearsal.turn
    undone = reversed_in(turn.events) if turn else []
    changes = list(change_lines(game, labelled_changes(turn))) if turn and undone else []
    return Reading(text, rehearsal.steps, undone=undone, changes=changes)


def _answer(request: HttpRequest, game: Snapshot, reading: Reading, status: int = 200) -> HttpResponse:
    if htmx(request):
        return HttpResponse(
            macro("game/reading.html", "reading")(reading, Panel(request, game)), status=status
        )
    return page(request, game, status, reading=reading)


def _signed_out(request: HttpRequest, slug: str) -> HttpResponse:
    """The text is shown again rather than lost to a redirect."""
    game = readable(request, slug)
    refusal = Refusal("You are signed out. Sign in, then post again.")
    return _answer(request, game, Reading(request.POST.get("text", ""), refusal=refusal, posted=True), 403)

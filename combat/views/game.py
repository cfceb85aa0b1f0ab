"""The game page, and the parts of it that a page fetches again."""

from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from combat.rules.things import Stat
from combat.selectors import lobby, log
from combat.selectors.games import Snapshot
from combat.services import members
from combat.views.access import htmx, readable, whole_number
from combat.views.entries import shown
from combat.views.panels import Panel
from combat.views.table import Table

ENTRIES_SHOWN = 25


@require_safe
@never_cache
def game_page(request: HttpRequest, slug: str) -> HttpResponse:
    game = readable(request, slug)
    if htmx(request) and "before" in request.GET:
        left_off = whole_number(request.GET.get("left_off"))
        return render(request, "game/log.html", _log(request, game, left_off))
    return page(request, game)


def page(request: HttpRequest, game: Snapshot, status: int = 200, **more: Any) -> HttpResponse:
    left_off = lobby.last_read(game, request.user)
    if left_off is not None and left_off < game.head:
        members.mark_read(game, request.user, game.head)
    context = {"table": Table(game, request.GET.get("sort", "")), "panel": Panel(request, game), **more}
    return render(request, "game/page.html", context | _log(request, game, left_off), status=status)


def _log(request: HttpRequest, game: Snapshot, left_off: int | None) -> dict[str, Any]:
    last = min(game.head, (whole_number(request.GET.get("before")) or game.head + 1) - 1)
    entries = log.entries_after(game.id, max(0, last - ENTRIES_SHOWN), last)
    return {
        "game": game,
        "entries": shown(game, entries[::-1]),
        "left_off": left_off if left_off != game.head else None,
        "seat": game.actor(request.user).seat,
    }


@require_safe
@never_cache
def panel(request: HttpRequest, slug: str) -> HttpResponse:
    return HttpResponse(Panel(request, readable(request, slug)).__html__())


@require_POST
def seen(request: HttpRequest, slug: str) -> HttpResponse:
    """A page says how far its reader got."""
    members.mark_read(readable(request, slug), request.user, whole_number(request.POST.get("number")) or 0)
    return HttpResponse(status=204)


@require_safe
@never_cache
def state(request: HttpRequest, slug: str) -> HttpResponse:
    game = readable(request, slug)
    stats = [(stat.name, stat.field, stat.default) for stat in game.state.each(Stat)]
    rows = (game.state.things[key] for key in game.state.register("soldier").keys)
    soldiers = {
        row["name"]: {name: row.get(field, default) for name, field, default in stats} for row in rows
    }
    return HttpResponse(
        orjson.dumps({"head": game.head, "soldiers": soldiers}), content_type="application/json"
    )

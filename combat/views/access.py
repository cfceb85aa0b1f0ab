"""Reads a request: its game, for a user who may read it, and what it asks for."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.http import Http404, HttpRequest
from django_htmx.middleware import HtmxDetails

from combat.models import Head
from combat.selectors import games
from combat.selectors.games import Snapshot
from combat.services.writer import Writer, writing


def found(slug: str) -> Snapshot:
    """The game, whoever is asking."""
    try:
        return games.current(slug)
    except Head.DoesNotExist:
        raise Http404 from None


def readable(request: HttpRequest, slug: str) -> Snapshot:
    """To an outsider, a members-only game looks the same as none."""
    game = found(slug)
    if not game.may_read(request.user):
        raise Http404
    return game


@contextmanager
def locked(request: HttpRequest, slug: str) -> Iterator[Writer]:
    """The same, locked for writing. Read `request.user` first, so that others do not wait for that."""
    with ExitStack() as stack:
        try:
            writer = stack.enter_context(writing(slug))
        except Head.DoesNotExist:
            raise Http404 from None
        if not writer.game.may_read(request.user):
            raise Http404
        yield writer


def htmx(request: HttpRequest) -> HtmxDetails:
    """What django-htmx's middleware read of the request. It is true if the page asked for only a part."""
    details: HtmxDetails = request.htmx  # type: ignore[attr-defined]
    return details


def whole_number(text: str | None) -> int | None:
    """An entry number from a query string or header, if it is one."""
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else None

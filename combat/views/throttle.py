"""Rate limits for pages that cost much to make."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from combat.services import limits

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def costly(view: View) -> View:
    @wraps(view)
    def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        who = request.user.pk or request.META.get("REMOTE_ADDR")
        if wait := limits.spend(f"costly:{who}", settings.GNDT_COSTLY_PAGES_PER_MINUTE):
            response = render(request, "429.html", {"wait": wait}, status=429)
            response["Retry-After"] = wait
            return response
        return view(request, *args, **kwargs)

    return cast(View, limited)

"""The home page: a player's own games with what waits on them, and the others that they can read."""

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from combat.rules.ruleset import rulesets
from combat.selectors import lobby


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    memberships = lobby.memberships(user) if isinstance(user, User) else []
    context = {
        "memberships": memberships,
        "moderates": user.is_superuser or any(each.game.actor(user).moderator for each in memberships),
        "others": Paginator(lobby.other_games(user), 30).get_page(request.GET.get("page")),
        "rulesets": rulesets(),
    }
    return render(request, "home.html", context)

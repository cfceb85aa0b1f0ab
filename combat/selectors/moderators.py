"""Who moderates what. Seats alone decide it, so there is no flag or permission to keep in step."""

from django.db.models import QuerySet

from combat.models import Game, Seat
from combat.rules.things import MODERATOR
from combat.selectors.games import Snapshot, Viewer, at_head


def moderated_by(user: Viewer) -> QuerySet[Game]:
    if not user.is_active:
        return Game.objects.none()
    if user.is_superuser:
        return Game.objects.all()
    seats = Seat.objects.filter(user=user.pk, role=MODERATOR, retired=False)
    return Game.objects.filter(pk__in=seats.values("game"))


def snapshots(games: QuerySet[Game], most: int) -> list[Snapshot]:
    """The most recently played of these games, archived ones last."""
    heads = games.order_by("retired", "-head__time", "-pk").values_list(
        "pk", "slug", "head__number", "head__hash"
    )
    return [at_head(*head) for head in heads[:most]]

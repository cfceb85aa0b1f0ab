"""Deletes an account, and leaves every game's history whole."""

from django.contrib.auth.models import User
from django.db import transaction

from combat.audit.tags import author_tag
from combat.models import Entry, Seat
from combat.services import indexing, members
from combat.services.writer import SITE, write_lock, writing


def delete_account(user: User) -> None:
    """Empty the account's seats and erase its name from its entries. Each game logs that this was done."""
    with write_lock(), transaction.atomic():
        written = Entry.objects.filter(author=user)
        game_ids = {*written.values_list("game", flat=True).distinct()}
        game_ids.update(Seat.objects.filter(user=user).values_list("game", flat=True))
        for game_id in sorted(game_ids):
            with writing(game_id) as writer:
                turn = writer.begin(SITE)
                theirs = written.filter(game=game_id)
                turn.tell("author_erased", seats=list(theirs.values_list("seat", flat=True).distinct()))
                if key := writer.seat_key(user):
                    members.hand_over(writer, turn, key, None)
                for name in theirs.values_list("author_name", flat=True).distinct():
                    numbers = list(theirs.values_list("number", flat=True))
                    indexing.unmark(writer.game, [author_tag(name or "")], numbers)
                theirs.update(author=None, author_name=None, author_salt=None, fingerprint="")
                turn.settle()
                writer.append(turn, None, "removal")
        user.delete()

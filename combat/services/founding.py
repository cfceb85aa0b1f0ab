"""Starts a game from a game file."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from combat.audit.chain import FIRST_PREVIOUS
from combat.models import Game, Head
from combat.rules.game_file import GameFile
from combat.rules.refusals import Refusal
from combat.rules.state import State
from combat.rules.text import shortened
from combat.selectors.games import Snapshot
from combat.services import members
from combat.services.writer import SITE, Writer, write_lock


def start_game(file: GameFile, founder: User | None = None) -> Snapshot:
    """Make the game, whole or not at all. A founder becomes one of its moderators."""
    with write_lock(), transaction.atomic():
        writer = Writer(empty_game(file.slug), timezone.now().replace(microsecond=0), seed=None)
        turn = writer.begin(SITE, ruleset=file.ruleset)
        file.set_up(turn, lambda name: members.seat(writer, turn, _account(name)))
        for name in file.moderators:
            members.seat(writer, turn, _account(name), moderator=True)
        if founder:
            turn.actor = SITE._replace(seat=members.seat(writer, turn, founder, moderator=True))
        turn.accept()
        writer.append(turn, founder, "setup")
        return writer.game


def empty_game(slug: str) -> Snapshot:
    """The rows of a game with no entry yet. Call it in the transaction that writes the first."""
    try:
        Game._meta.get_field("slug").clean(slug, None)
    except ValidationError:
        raise Refusal(
            f"The slug “{shortened(slug)}” must be up to 50 plain letters, digits, hyphens or underscores.",
            field="slug",
        ) from None
    game, made = Game.objects.get_or_create(slug=slug)
    if not made:
        raise Refusal(f"A game already has the slug “{slug}”. Choose another.", field="slug")
    Head.objects.create(game=game, number=0, hash=FIRST_PREVIOUS, time=timezone.now(), seed="")
    return Snapshot(game.pk, slug, 0, FIRST_PREVIOUS, State({}), {}, {})


def _account(name: str) -> User:
    name = User.normalize_username(name.strip())
    alike = list(User.objects.filter(username__iexact=name))
    found = [user for user in alike if user.username == name] or alike
    if len(found) != 1:
        raise Refusal(f"No account is called {shortened(name)}. Its owner must sign up first.")
    return found[0]

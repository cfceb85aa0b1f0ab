"""The combat service: referees a comment and logs it, or says how it would be read."""

import hashlib
from collections.abc import Sequence
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from combat.comments import referee
from combat.comments.reader import Clause
from combat.models import Entry, statements
from combat.rules.refusals import Refusal, counted
from combat.rules.things import Soldier
from combat.selectors import log
from combat.selectors.games import Snapshot
from combat.services import limits
from combat.services.writer import Writer, begin


class TooFast(Refusal):
    def __init__(self, wait: int) -> None:
        limit = counted(settings.GNDT_COMMENTS_PER_MINUTE, "comment")
        super().__init__(
            f"Each player is limited to {limit} a minute. Post again in {counted(wait, 'second')}."
        )
        self.wait = wait


class TokenReused(Refusal):
    def __init__(self) -> None:
        super().__init__("This token has already posted a different comment. Post again with a new one.")


def already_posted(writer: Writer, user: User, token: str, text: str) -> Entry | None:
    """The entry that this same request has made before, if any."""
    if not statements.token_is_used(user.pk, writer.game.id, token):
        return None
    entry = Entry.objects.get(author=user, game=writer.game.id, token=token)
    if entry.fingerprint != _fingerprint(token, text):
        raise TokenReused
    return entry


def count_against_limit(user: User) -> None:
    if wait := limits.spend(f"comment:{user.pk}", settings.GNDT_COMMENTS_PER_MINUTE):
        raise TooFast(wait)


def admit(game: Snapshot, user: User) -> None:
    """Refuse a user who may not post here, or not just now."""
    if why := game.why_not_post(user):
        raise Refusal(why)
    count_against_limit(user)


def rehearse(
    game: Snapshot, user: User, text: str, clauses: Sequence[Clause], *, forecasts: bool = False
) -> referee.Rehearsal:
    """Refuse the comment, or say what it would do. This draws no dice and stores nothing."""
    start = partial(begin, game, game.actor(user), today=timezone.now())
    return referee.rehearse(clauses, text, start, forecasts=forecasts)


def post(
    writer: Writer, user: User, text: str, clauses: Sequence[Clause], token: str = "", seen: int | None = None
) -> Entry:
    """Referee and log the comment of an admitted user. `seen` is the newest entry that their page showed."""
    game = writer.game
    rehearsal = rehearse(game, user, text, clauses)
    if rehearsal.overwrites and seen is not None and seen < game.head:
        _require_unchanged(game, user, rehearsal.overwrites, seen)
    turn = writer.begin(game.actor(user), token)
    played = referee.play(clauses, text, turn)
    fingerprint = _fingerprint(token, text)
    return writer.append(
        turn, user, played.kind, played.text, reading=played.reading, fingerprint=fingerprint
    )


def _require_unchanged(game: Snapshot, user: User, cells: Sequence[tuple[str, str]], seen: int) -> None:
    for entry in reversed(log.changing(game.id, cells, seen, game.head)):
        if entry.author_id != user.pk:
            key, field = next(change[:2] for change in entry.changes if change[:2] in cells)
            soldier, spec = Soldier(game.state, key), Soldier.specs(game.state)[field]
            now = spec.show(soldier.fields.get(field), game.state) or "empty"
            raise Refusal(
                f"{soldier}'s {spec.name} changed in #{entry.number} while you were writing, "
                f"and is now {now}. Post again to overwrite that."
            )


def _fingerprint(token: str, text: str) -> str:
    return hashlib.sha256(f"{token}:{text}".encode()).hexdigest()

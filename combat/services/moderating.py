"""A moderator's edits: who may make one, and what no edit may do, whichever form it came from."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from combat import models
from combat.comments.reader import tidied
from combat.rules.refusals import Refusal
from combat.rules.state import GAME, State, kind_of
from combat.rules.things import MODERATOR, Game, Seat
from combat.rules.turn import Turn
from combat.selectors.games import Snapshot
from combat.services import members
from combat.services.writer import Writer, writing

ARCHIVED = "This game is archived. Reopen it on its Settings page first."


class Moderator(NamedTuple):
    """A moderator with one of their games locked."""

    writer: Writer
    user: User

    @property
    def game(self) -> Snapshot:
        return self.writer.game

    def rehearsal(self) -> Turn:
        """A turn that is never logged."""
        return self.writer.begin(self.game.actor(self.user))

    def change(self, act: Callable[[Turn], object], reason: str) -> models.Entry | None:
        """Log an edit as one entry, if it changes anything. A Refusal stores nothing."""
        before = _moderators(self.game.state)

        def checked(turn: Turn) -> None:
            act(turn)
            _respect_archive(turn)
            self._keep_moderated(turn, before)

        entry = self.writer.change(self.user, checked, tidied(reason))
        if before - _moderators(self.game.state):
            # Whoever has stopped moderating has seen every link, and could come back in by one.
            self.withdraw(list(self._invitations.values_list("pk", flat=True)), "A moderator has left.")
        return entry

    def invite(self, count: int, seat: str, reason: str) -> models.Entry:
        """Make links to new seats, or to an empty one. The log says how many, and never what they are."""
        if self.game.settings.retired:
            raise Refusal(ARCHIVED)
        if seat and count > 1:
            raise Refusal("A seat takes one account, so make one link for it.", field="count")
        if self._invitations.count() + count > members.MOST_INVITATIONS:
            raise Refusal(f"A game is limited to {members.MOST_INVITATIONS} invitations. Withdraw some.")
        entry = self._announce("invited", count, reason)
        for _ in range(count):
            members.invite(self.game.id, seat)
        return entry

    def withdraw(self, invitations: list[int], reason: str) -> models.Entry | None:
        count, _ = self._invitations.filter(pk__in=invitations).delete()
        return self._announce("invitations_withdrawn", count, reason) if count else None

    @property
    def _invitations(self) -> QuerySet[models.Invitation]:
        return models.Invitation.objects.filter(game=self.game.id)

    def _announce(self, event: str, count: int, reason: str) -> models.Entry:
        turn = self.writer.begin(self.game.actor(self.user))
        turn.tell(event, count=count)
        return self.writer.append(turn, self.user, "moderator", tidied(reason))

    def _keep_moderated(self, turn: Turn, before: set[str]) -> None:
        after = _moderators(turn)
        if before and not after:
            raise Refusal("That would leave the game with no moderator. Appoint another first.")
        for seat in turn.each(Seat):
            if seat.muted and seat.role == MODERATOR:
                name = self.game.name_of(seat.key)
                raise Refusal(f"{name} cannot be both muted and a moderator.", field="muted")


@contextmanager
def moderating(game_id: int, user: User) -> Iterator[Moderator]:
    """Lock a game for its moderator. The right is checked under the lock, as it may just have gone."""
    with writing(game_id) as writer:
        if not writer.game.actor(user).moderator:
            raise PermissionDenied("You no longer moderate this game.")
        yield Moderator(writer, user)


def _moderators(state: State) -> set[str]:
    return {seat.key for seat in state.each(Seat) if seat.taken and seat.role == MODERATOR}


def _respect_archive(turn: Turn) -> None:
    """In an archived game only access can change: who reads it, and who moderates."""
    if Game(turn.start).retired and Game(turn).retired:
        for key, field, _, _ in turn.changes():
            if kind_of(key) != Seat.kind and not (key == GAME and field in Game.ACCESS):
                raise Refusal(ARCHIVED)

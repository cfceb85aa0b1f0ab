"""Secrets, which a game's state and log know only by a salted hash until an entry reveals them."""

import hashlib
import os
from collections.abc import Callable
from typing import NamedTuple

import orjson

from combat.rules.state import State, Value
from combat.rules.things import Actor


def canonical(value: Value) -> bytes:
    """JSON with sorted keys and no spaces, in UTF-8."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def new_salt() -> str:
    return os.urandom(16).hex()


def salted_hash(salt: str, value: Value) -> str:
    return hashlib.sha256(salt.encode() + canonical(value)).hexdigest()


class Secret(NamedTuple):
    """`audience` is the side that may read it, if any. `erasable` marks a user's own words.

    Removing a comment's text erases its erasable secrets, whose value then reads as None.
    """

    digest: str
    salt: str
    value: Value
    writer: str | None
    audience: str | None
    erasable: bool

    def readable_by(self, actor: Actor, state: State) -> bool:
        """Its writer and its side may read it, and so may a moderator who has no soldier."""
        from combat.rules.ruleset import ruleset_of  # It imports this module, by way of Turn.

        sides = {soldier.side for soldier in ruleset_of(state).soldier.owned_by(state, actor)}
        if actor.seat is not None and actor.seat == self.writer:
            return True
        return self.audience in sides or (actor.moderator and not sides)


def _none_stored(digest: str) -> Secret:
    raise KeyError(digest)


class Vault:
    """One turn's dealings in secrets. `stored` finds those that earlier turns sealed."""

    def __init__(self, stored: Callable[[str], Secret] = _none_stored) -> None:
        self._stored = stored
        self.sealed: dict[str, Secret] = {}
        self.revealed: list[str] = []

    def seal(self, value: Value, writer: str | None, audience: str | None, erasable: bool) -> str:
        salt = new_salt()
        digest = salted_hash(salt, value)
        self.sealed[digest] = Secret(digest, salt, value, writer, audience, erasable)
        return digest

    def find(self, digest: str) -> Secret:
        return self.sealed.get(digest) or self._stored(digest)

    def peek(self, digest: str) -> Value:
        """The value, for the rules alone: nothing that follows from it may show."""
        return self.find(digest).value

    def read(self, digest: str, actor: Actor, state: State) -> Value:
        """The value if this viewer is entitled to it, or else None."""
        secret = self.find(digest)
        return secret.value if secret.readable_by(actor, state) else None

    def reveal(self, digest: str) -> Value:
        """Publish the secret with this turn's entry."""
        if digest not in self.revealed:
            self.revealed.append(digest)
        return self.peek(digest)

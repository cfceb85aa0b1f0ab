"""Clients who fight over one soldier and retry until answered, and the audit of what they were told."""

import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from tests.server import new_token
from tests.site.games import melee

SLUG = "melee"


def size(short, long):
    """`make durability` asks for the long runs."""
    return long if os.environ.get("DURABILITY") == "long" else short


class Battle:
    """`with Battle(site, 8) as battle:` fights until the block ends, or each has posted `each` comments."""

    def __init__(self, site, clients, each=None):
        self.site, self.each = site, each
        names = [f"p{number}" for number in range(clients)]
        site.load_game(melee(*names), SLUG)
        self.clients = {name: site.client(name) for name in names}
        self.acknowledged = {}  # Each token's author and text.
        self.setbacks = Counter()  # Each status other than 200, and "cut off".
        self.messages = set()
        self._over = threading.Event()
        self._give_up = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self.clients))
        self._fighting = [self._pool.submit(self._fight, name) for name in self.clients]
        return self

    def __exit__(self, failure, *_):
        if failure:
            self._give_up.set()
        if failure or not self.each:
            self._over.set()
        self._pool.shutdown()
        for fighter in self._fighting:
            fighter.result()

    def _fight(self, name):
        for turn in range(self.each) if self.each else count():
            if self._over.is_set():
                return
            order = "Firing Rifle at Dummy x3" if turn else "I target Dummy"
            self._post(name, f"{order}. Dummy's Medals +1. That was turn {turn}.")

    def _post(self, name, text):
        token, deadline = new_token(), time.monotonic() + 120
        while not self._give_up.is_set():
            assert time.monotonic() < deadline, f"{name} was never answered: {self.setbacks}"
            try:
                response = self.clients[name].comment(SLUG, text, token)
            except httpx.TransportError:
                self.setbacks["cut off"] += 1
            else:
                if response.status_code == 200:
                    self.acknowledged[token] = (name, text)
                    return
                assert response.status_code == 503, response.text
                self.setbacks[503] += 1
                self.messages.add(response.text)
            time.sleep(0.1)

    def progress(self, comments):
        """Waits until this many more have been acknowledged."""
        goal, deadline = len(self.acknowledged) + comments, time.monotonic() + 120
        while len(self.acknowledged) < goal:
            assert time.monotonic() < deadline, f"Play has stalled: {self.setbacks}"
            for fighter in self._fighting:
                if fighter.done():
                    fighter.result()
            time.sleep(0.005)

    def audit(self):
        """Exactly what was acknowledged is in the log."""
        assert audit(self.site) == self.acknowledged


def audit(site):
    """Checks that the log has no gap, no double and no lost update, and returns its comments by token."""
    reader = site.client()
    entries, state = reader.entries(SLUG), reader.state(SLUG)
    assert [entry["number"] for entry in entries] == list(range(1, state["head"] + 1))
    stats = {}
    for entry in entries:
        for change in entry["changes"]:
            cell = (change.get("soldier"), change.get("stat"))
            if cell[1] in state["soldiers"].get(cell[0], ()):
                assert change["old"] == stats.get(cell), f"Entry {entry['number']} missed a change to {cell}"
                stats[cell] = change["new"]
    assert stats == {(soldier, stat): state["soldiers"][soldier][stat] for soldier, stat in stats}
    comments = [entry for entry in entries if entry["author"]]
    by_token = {entry["token"]: (entry["author"], entry["text"]) for entry in comments}
    assert stats["Dummy", "Medals"] == len(comments) == len(by_token)
    site.gndt("verify", SLUG)
    return by_token

"""The sites that the benchmarks drive: each a `gndt serve` with one generated game, started on first use."""

import sys
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from tests.server import Server

SLUG = "war"
GAME = f"/games/{SLUG}/"

GENERATE = """
    from tests.benchmarks.floor import make_table
    from tests.benchmarks.histories import make_history

    make_table()
    if entries and not Game.objects.filter(slug=slug).exists():
        make_history(slug, entries, soldiers, seed)
"""


class Sites(ExitStack):
    def __init__(self, folder, seed, entries):
        super().__init__()
        self.folder, self.seed, self.entries = folder, seed, entries

    @cached_property
    def small(self):
        return self.fresh(1000)

    @cached_property
    def large(self):
        return self._start(self.folder / f"{self.seed}-{self.entries}-30", self.entries, 30)

    @cached_property
    def crowded(self):
        return self._start(self.folder / f"{self.seed}-{self.entries}-500", self.entries, 500)

    def fresh(self, entries=0, soldiers=30):
        return self._start(self.scratch(), entries, soldiers)

    def scratch(self):
        """A folder for this run only, on the same disk as the large games."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return Path(self.enter_context(tempfile.TemporaryDirectory(dir=self.folder)))

    def _start(self, folder, entries, soldiers):
        if entries > 10_000 and not folder.exists():
            print(f"Generating {entries:,} entries for {soldiers} soldiers…", file=sys.stderr)
        env = {"DJANGO_SETTINGS_MODULE": "tests.benchmarks.settings"}
        site = self.enter_context(Server(folder, env=env, postgresql=""))
        site.python(GENERATE, slug=SLUG, entries=entries, soldiers=soldiers, seed=self.seed)
        return site

"""With the database away or the disk full, players are told so and keep their text. Then play resumes."""

import contextlib
import os
import re
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest
from django.db import connection

from tests import postgresql
from tests.server import Server, new_token, require, wait_for
from tests.site.durability.battle import SLUG, Battle, size
from tests.site.wire import Stream

TEXT = "Dummy's Medals +1. A <long> & heartfelt speech."
ON_POSTGRESQL = connection.vendor == "postgresql"


@pytest.fixture
def cluster():
    """One that this test may crash."""
    require(postgresql.programs(), "PostgreSQL's initdb")
    with postgresql.Cluster() as cluster:
        yield cluster


@pytest.fixture
def small_disk():
    folder = Path(tempfile.mkdtemp(prefix="gndt-disk-"))
    mount = ["mount", "-t", "tmpfs", "-o", "size=128m,mode=755", "gndt", folder]
    try:
        mounted = subprocess.run(mount, capture_output=True).returncode == 0
        require(mounted, "leave to mount a small disk, which root has on Linux")
        yield folder
        subprocess.run(["umount", "--lazy", folder], check=True)
    finally:
        folder.rmdir()


def post_without_javascript(client, **fields):
    return client.post(f"/games/{SLUG}/comments/", data=fields)


def keeps_the_text(response, token):
    assert response.status_code == 503
    assert "A &lt;long&gt; &amp; heartfelt speech.</textarea>" in response.text
    assert re.search(rf'name="token" value="{token}"', response.text)
    return True


@pytest.mark.skipif(not ON_POSTGRESQL, reason="SQLite has no server to restart")
def test_the_database_crashes_and_restarts_during_play(cluster, tmp_path):
    with Server(tmp_path, workers=2, postgresql=cluster.url) as site:
        battle, visitor = Battle(site, 8), site.client()
        player = site.client("p0")
        with Stream(site, SLUG, 1) as stream, battle:
            for _ in range(size(1, 10)):
                battle.progress(20)
                cluster.crash()
                refused = battle.setbacks[503]
                wait_for(lambda refused=refused: battle.setbacks[503] > refused + 8)
                token = new_token()
                assert keeps_the_text(post_without_javascript(player, text=TEXT, token=token), token)
                assert visitor.get("/health/").status_code == visitor.get("/").status_code == 503
                cluster.start()
                assert post_without_javascript(player, text=TEXT, token=token).status_code in (302, 303)
                battle.acknowledged[token] = ("p0", TEXT)
                battle.progress(20)
                stream.notes_until(visitor.state(SLUG)["head"])  # The same connection, all along.
        assert battle.messages == {"The site cannot use its database just now. Try again soon."}
        assert set(battle.setbacks) == {503}
        battle.audit()
        assert "Traceback" not in site.log
        print(f"\n{size(1, 10)} crashes, {len(battle.acknowledged)} comments, {battle.setbacks[503]} retries")


@pytest.mark.skipif(ON_POSTGRESQL, reason="This is what an outage is on SQLite")
def test_another_program_holds_the_database_during_play(new_site):
    site = new_site().start()
    with Battle(site, 4) as battle:
        battle.progress(10)
        with contextlib.closing(sqlite3.connect(site.folder / "data" / "gndt.sqlite3", timeout=60)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert site.client().get(f"/games/{SLUG}/").status_code == 200
            wait_for(lambda: size(True, battle.setbacks[503]), 60)
        battle.progress(10)
    battle.audit()


@pytest.fixture
def site_on_a_small_disk(small_disk, tmp_path, request):
    if ON_POSTGRESQL:
        cluster = request.getfixturevalue("cluster")
        (small_disk / "tables").mkdir(0o700)
        postgresql.hand_over(small_disk / "tables")
        site = Server(tmp_path, postgresql=cluster.url)
        with psycopg.connect(cluster.url, autocommit=True) as admin:
            admin.execute(f"CREATE TABLESPACE small LOCATION '{small_disk}/tables'")
            admin.execute(
                f"ALTER DATABASE {site.env['DATABASE_URL'].rpartition('/')[2]} SET TABLESPACE small"
            )
    else:
        site = Server(tmp_path, env={"GNDT_DATA_DIR": str(small_disk / "data")})
    with site:
        yield site


def test_the_disk_fills_during_play_and_is_cleared(site_on_a_small_disk, small_disk):
    site, filler = site_on_a_small_disk, small_disk / "filler"
    battle, player = Battle(site, 8), site.client("p0")
    with battle:
        for _ in range(size(1, 10)):
            battle.progress(20)
            with filler.open("wb", buffering=0) as file, pytest.raises(OSError, match="No space"):
                while True:
                    file.write(bytes(2**20))
            refused = battle.setbacks[503]
            wait_for(lambda refused=refused: battle.setbacks[503] > refused + 40, 120)
            # Too long for whatever room is left in the database's own pages.
            token, text = new_token(), f"{os.urandom(4900).hex()}. {TEXT}"
            while (response := post_without_javascript(player, text=text, token=token)).status_code != 503:
                battle.acknowledged[token] = ("p0", text)
                token = new_token()
            assert keeps_the_text(response, token)
            assert site.client().get(f"/games/{SLUG}/").status_code == 200
            filler.unlink()
            assert post_without_javascript(player, text=text, token=token).status_code in (302, 303)
            battle.acknowledged[token] = ("p0", text)
        battle.progress(20)
    assert battle.messages == {"The site's disk is full. Try again soon."}
    battle.audit()
    assert "Traceback" not in site.log
    print(f"\n{size(1, 10)} full disks, {len(battle.acknowledged)} comments, {battle.setbacks[503]} retries")

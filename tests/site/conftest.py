"""Servers that the site's tests share. Each test loads a game of its own."""

import pytest

from tests.server import Server
from tests.site import hasty


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture(scope="package")
def hasty_site(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("hasty"))
    server.program = hasty.PROGRAM
    with server:
        yield server


@pytest.fixture
def new_site(tmp_path):
    """Makes servers that are not started, for commands to run against."""
    made = []

    def new_site(**options):
        made.append(Server(tmp_path / f"site-{len(made)}", **options))
        return made[-1]

    yield new_site
    for server in reversed(made):
        server.close()

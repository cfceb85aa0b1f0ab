"""The demo lets anybody in with one click, so it keeps to itself."""

from pathlib import Path

import pytest

from combat.services.demo import CAST
from tests.server import Server


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    real = {
        "DATABASE_URL": "not even a URL",
        "GNDT_URL": "https://games.example.org",
        "GNDT_ALLOWED_HOSTS": "*",
    }
    with Server(tmp_path_factory.mktemp("demo"), demo=True, postgresql="", env=real) as server:
        yield server


@pytest.mark.parametrize("username", CAST)
def test_one_click_signs_in_and_returns_to_the_page(demo, username):
    client = demo.client()
    assert f'name="username" value="{username}"' in client.get("/").text
    response = client.post("/accounts/play-as/", data={"username": username, "next": "/accounts/"})
    assert response.headers["Location"] == "/accounts/"
    assert f"<strong>{username}</strong>" in client.get("/accounts/").text


def test_only_the_cast_can_be_played(demo):
    demo.account("newcomer")
    assert demo.client().post("/accounts/play-as/", data={"username": "newcomer"}).status_code == 404


def test_the_cast_have_no_passwords(demo):
    code = "result = [user.has_usable_password() for user in User.objects.filter(username__in=names)]"
    assert demo.python(code, names=list(CAST)) == [False] * len(CAST)


def test_the_demo_keeps_its_own_folder_and_ignores_a_real_sites_settings(demo):
    assert [path.name for path in Path(demo.env["GNDT_DATA_DIR"]).iterdir()] == ["demo"]
    assert demo.client().get("/", headers={"Host": "games.example.org"}).status_code == 400


def test_the_demo_refuses_to_listen_beyond_this_machine(demo):
    refusal = demo.gndt("serve", "--demo", "--host", "0.0.0.0", "--port", demo.port, check=False)
    assert "only on this machine" in refusal.stderr


def test_a_real_site_has_no_such_sign_in(site):
    site.account(*CAST)
    client = site.client()
    assert client.post("/accounts/play-as/", data={"username": next(iter(CAST))}).status_code == 404
    assert "play-as" not in client.get("/").text

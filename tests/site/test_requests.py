"""Limits on requests, and what every answer carries."""

import re
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.db import connection

from gndt.server.application import visitor
from tests.server import wait_for
from tests.site.games import fill, melee
from tests.site.wire import answer, connect, request_head

MB = 2**20
FORM = "application/x-www-form-urlencoded"


@pytest.mark.parametrize(("kind", "limit"), [(FORM, 1), ("multipart/form-data; boundary=x", 5)])
def test_a_body_past_the_limit_is_refused_before_it_is_sent(site, kind, limit):
    headers = {"Content-Type": kind, "Content-Length": limit * MB + 1}
    with (
        connect(site, request_head("POST", "/accounts/login/", headers=headers)) as line,
        answer(line) as refusal,
    ):
        assert refusal.status == 413
        assert f"{limit} MB" in refusal.read().decode()


def test_a_body_of_unstated_length_is_refused_once_it_passes_the_limit(site):
    response = site.client().post("/accounts/login/", content=(b"x" * 65536 for _ in range(40)))
    assert (response.status_code, "1 MB" in response.text) == (413, True)


def test_the_longest_comment_in_the_widest_characters_is_within_the_limit(site):
    slug, text = site.load_game(melee("ada")), "𝔊" * 10_000
    client = site.client("ada")
    assert client.comment(slug, text).status_code == 200
    assert client.entries(slug)[-1]["text"] == text


def test_endless_headers_are_refused(site):
    with connect(site, b"GET / HTTP/1.1\r\nCookie: " + b"x" * 66_000) as line, answer(line) as refusal:
        assert (refusal.status, b"64 KB" in refusal.read()) == (400, True)


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost: 127"])
def test_a_connection_that_never_finishes_asking_is_closed(hasty_site, sent):
    with connect(hasty_site, sent) as line:
        assert line.recv(1) == b""


def test_a_body_that_never_comes_is_given_up_on(hasty_site):
    head = request_head("POST", "/accounts/login/", headers={"Content-Length": 10})
    with connect(hasty_site, head) as line, answer(line) as refusal:
        assert refusal.status == 408


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/games/%00/", {}),
        ("/%ff%fe/", {}),
        ("/?q=%ff", {}),
        ("/static/../manage.py", {}),
        ("/", {"Content-Type": "text/plain; charset*=nonsense''%41"}),
        ("/", {"Cookie": "sessionid=" + "x" * 5000}),
    ],
)
def test_a_garbled_request_is_never_a_server_error(site, path, headers):
    with connect(site, request_head("GET", path, headers=headers)) as line, answer(line) as response:
        assert response.status in (200, 400, 404)


def test_an_unknown_host_name_is_refused_with_the_setting_to_change(site):
    response = site.client().get("/", headers={"Host": "elsewhere.example"})
    assert (response.status_code, "GNDT_URL" in response.text) == (400, True)


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/admin/login/", "/nowhere/"])
def test_pages_forbid_inline_script_framing_and_shared_caching(site, path):
    headers = site.client().get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'self';" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert "private" in headers["Cache-Control"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_the_game_pages_first_load_is_under_100_kb_and_its_files_are_cached_for_good(site):
    client = site.client("ada")
    page = client.get(f"/games/{site.load_game(melee('ada'))}/")
    files = [client.get(link) for link in set(re.findall(r'"(/static/[^"]+)"', page.text))]
    assert page.headers["Content-Encoding"] == "gzip"
    assert len(files) >= 2
    assert {file.headers["Cache-Control"] for file in files} == {"public, max-age=31536000, immutable"}
    assert sum(response.num_bytes_downloaded for response in [page, *files]) < 100_000


@pytest.mark.parametrize("query", ["", "?v=another"])
def test_a_static_file_asked_for_without_its_version_is_checked_each_time(site, query):
    client, path = site.client(), f"/static/admin/css/base.css{query}"
    first = client.get(path)
    assert first.headers["Cache-Control"] == "max-age=0, public"
    assert client.get(path, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    ("address", "counted_as"),
    [
        ("203.0.113.9", "203.0.113.9"),
        ("::ffff:203.0.113.9", "203.0.113.9"),
        ("2001:db8:1:2:aaaa:bbbb:cccc:dddd", "2001:db8:1:2::"),
        ("::1", "::1"),
        ("unknown", "0.0.0.0"),
    ],
)
def test_limits_count_an_ipv6_network_as_one_visitor(address, counted_as):
    assert visitor(address) == counted_as


def test_past_the_most_downloads_at_once_only_short_ones_are_served(hasty_site):
    slug, client = hasty_site.load_game(melee("ada")), hasty_site.client()
    fill(hasty_site, slug, "ada", 10, "x" * 9000)
    refusal = client.get(f"/games/{slug}/log.jsonl", headers={"Accept-Encoding": "identity"})
    assert (refusal.status_code, refusal.text) == (503, "Too many downloads are under way. Try again soon.")
    assert client.get(f"/games/{slug}/log.jsonl?after=10").json()["number"] == 11


def test_expired_sessions_are_swept_away(hasty_site):
    stale, fresh = (hasty_site.cookies("ada")["sessionid"] for _ in range(2))
    hasty_site.python("Session.objects.filter(pk=key).update(expire_date='2020-01-01T00:00Z')", key=stale)
    left = "result = list(Session.objects.filter(pk__in=keys).values_list('pk', flat=True))"
    wait_for(lambda: hasty_site.python(left, keys=[stale, fresh]) == [fresh])


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock for all games")
def test_a_locked_game_holds_up_no_other_however_many_wait_for_it(site):
    locked, free = site.load_game(melee("ada")), site.load_game(melee("bo"))
    ada, bo = site.client("ada"), site.client("bo")
    with ThreadPoolExecutor(12) as pool, psycopg.connect(site.env["DATABASE_URL"]) as holder:
        holder.execute(
            "SELECT FROM combat_head JOIN combat_game ON id = game_id WHERE slug = %s FOR UPDATE",
            [locked],
        )
        waiting = [pool.submit(ada.comment, locked, "Waiting") for _ in range(12)]
        wait_for(lambda: holder.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0] > 1)
        assert bo.comment(free, "Carrying on").status_code == 200
        assert not any(post.done() for post in waiting)
    assert [post.result().status_code for post in waiting] == [200] * 12

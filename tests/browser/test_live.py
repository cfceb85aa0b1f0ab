"""An open page stays true, whatever happens to its connection."""

import pytest
from playwright.sync_api import expect

from tests.browser.games import MILL, cell, entry_numbers, is_live, say
from tests.server import Server

HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def slug(site):
    return site.load_game(MILL)


@pytest.fixture
def ada(slug, open_page):
    return is_live(open_page(f"/games/{slug}/", "ada", width=360, height=640))


def test_a_double_click_plays_one_round(ada, site, slug):
    say(ada, "I target Battle Droid")
    fire = ada.locator('button[value="Firing Rifle at Battle Droid x1"]')
    fire.dblclick(delay=120)
    expect(cell(ada, "Ada", "Ammo")).to_have_text("59")
    say(ada, "Done")
    assert entry_numbers(ada) == [4, 3, 2, 1]


def test_every_entry_appears_once_and_in_order_across_a_restart(browser, open_page, tmp_path):
    with Server(tmp_path) as server:
        slug = server.load_game(MILL)
        bo = server.client("bo")
        page = is_live(open_page(f"/games/{slug}/", server=server))
        bo.comment(slug, "Before")
        expect(page.locator("#entry-2")).to_be_visible()
        server.kill()
        expect(page.locator("#connection")).to_contain_text("Connection lost")
        server.start()
        for _ in range(5):
            bo.comment(slug, "Medals +1")
        expect(cell(is_live(page), "Bo", "Medals")).to_have_text("5")
        assert entry_numbers(page) == [7, 6, 5, 4, 3, 2, 1]


def test_a_hidden_tab_counts_new_entries_and_has_caught_up_when_shown(site, slug, open_page):
    page, bo = open_page("/", "ada"), site.client("bo")
    page.clock.install()
    page.goto(f"/games/{slug}/")
    is_live(page).evaluate(HIDE, True)
    bo.comment(slug, "One")
    bo.comment(slug, "Two")
    assert entry_numbers(page) == [1]

    page.clock.run_for(20_500)
    expect(page).to_have_title("(2) The Old Mill · GNDT")
    page.clock.run_for(2000)
    bo.comment(slug, "Three")
    page.evaluate(HIDE, False)
    expect(page.locator("#entry-4")).to_contain_text("Three")
    expect(page).to_have_title("The Old Mill · GNDT")


def test_an_update_leaves_the_text_the_focus_and_the_scroll_position(ada, site, slug):
    bo = site.client("bo")
    for _ in range(8):
        bo.comment(slug, "Filler")
    expect(ada.locator("#entry-9")).to_be_attached()
    ada.locator("#text").press_sequentially("Half a thou")
    ada.locator("#text").evaluate("box => box.scrollIntoView({ block: 'center' })")
    top = ada.locator("#text").bounding_box()["y"]

    bo.comment(slug, "I target Ada. Ada's Kit + A very long rope, A lamp with no oil, A map of elsewhere")
    expect(ada.locator("#entry-10")).to_be_attached()

    ada.keyboard.type("ght")
    expect(ada.locator("#text")).to_have_value("Half a thought")
    assert ada.locator("#text").bounding_box()["y"] == pytest.approx(top, abs=1)
    expect(ada.locator("#announcer")).to_contain_text("Bo targets Ada")


def test_an_update_does_not_move_the_entry_being_read(ada, site, slug):
    bo = site.client("bo")
    for _ in range(20):
        bo.comment(slug, "Filler")
    expect(ada.locator("#entry-21")).to_be_attached()
    ada.locator("#entry-12").evaluate("entry => entry.scrollIntoView()")
    top = ada.locator("#entry-12").bounding_box()["y"]
    bo.comment(slug, "News")
    expect(ada.locator("#entry-22")).to_be_attached()
    assert ada.locator("#entry-12").bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_comment_whose_answer_is_lost_is_kept_and_plays_once(slug, open_page):
    ada = open_page(f"/games/{slug}/", "ada", allow=["htmx:afterRequest", "htmx:sendError"])
    ada.route("**/comments/", lambda route: (route.fetch(), route.abort()), times=1)
    ada.fill("#text", "Medals +1")
    ada.press("#text", "Enter")
    expect(ada.locator("#reading")).to_contain_text("could not be reached")

    ada.reload()
    expect(ada.locator("#text")).to_have_value("Medals +1")
    ada.press("#text", "Control+Enter")

    expect(ada.locator("#reading")).to_contain_text("had already arrived")
    expect(cell(ada, "Ada", "Medals")).to_have_text("1")
    say(ada, "Medals +1")
    expect(cell(ada, "Ada", "Medals")).to_have_text("2")

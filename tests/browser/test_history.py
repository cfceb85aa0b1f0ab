"""The audit pages in a real browser."""

import re

import pytest
from playwright.sync_api import expect

GAME = """
name = "The Old Mill"
slug = "mill"
ruleset = "skirmish"
moderators = ["general"]
weapons = [{ name = "Rifle", damage_rating = 6, max_shots = 3 }]
soldiers = [
    { name = "Ada", team = "Red", player = "ada", holster = ["Rifle"], accuracy = 59, dodge = 60 },
    { name = "Bo", team = "Blue", player = "bo", holster = ["Rifle"], accuracy = 58, dodge = 60, armor = 2 },
]
"""


@pytest.fixture
def slug(site):
    """Entry 2 is a moderator's edit, 3 is Ada's round, and 4 is Bo's rudeness."""
    slug = site.load_game(GAME)
    for name, text in [
        ("general", "Bo's Armor +3"),
        ("ada", "I target Bo. Firing Rifle at Bo x3. dice=12d1000kh3"),
        ("bo", "Unrepeatable words"),
    ]:
        assert site.client(name).comment(slug, text).status_code == 200
    return slug


def test_filters_update_the_results_and_the_address_without_a_reload(open_page, slug):
    page = open_page(f"/games/{slug}/history/", timezone_id="Pacific/Auckland")
    page.evaluate("window.stayed = true")
    page.get_by_label("Search the comments").press_sequentially("rifle")
    expect(page).to_have_url(re.compile(r"history/\?text=rifle$"))
    expect(page.locator("#results article")).to_have_id("entry-3")
    expect(page.get_by_label("Search the comments")).to_be_focused()
    expect(page.get_by_role("status")).to_have_text("1 entry matches")
    page.get_by_label("First day").fill("2999-01-01")
    expect(page.locator("#results")).to_contain_text("Days are in the time zone Pacific/Auckland")
    expect(page.locator("#results article")).to_have_count(0)
    assert page.evaluate("window.stayed")
    page.go_back()
    expect(page.locator("#results article")).to_have_id("entry-3")
    expect(page.get_by_label("First day")).to_have_value("")


def test_a_suspicious_player_traces_a_cell_to_a_moderators_edit_without_javascript(open_page, slug):
    page = open_page(f"/games/{slug}/history/", java_script_enabled=False)
    page.get_by_label("Soldier").select_option(label="Bo")
    page.get_by_label("Stat", exact=True).select_option(label="Armor")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".traced").first).to_contain_text("Bo’s Armor 2 → 5")
    page.get_by_role("link", name="Moderator edits").click()
    page.locator("#results .stamp").click()
    page.get_by_role("link", name="The table after this").click()
    expect(page.get_by_role("heading", name="The table after #2")).to_be_visible()


@pytest.mark.parametrize(
    ("meddling", "verdict"),
    [
        ("", "Checked in your browser"),
        ("document.querySelector('#roll-check li:last-child .dice > *').textContent = 0", "Failed: die 7"),
        ("document.getElementById('roll-check').dataset.seed = 'chosen'", "Failed: the seed is not"),
        ("delete Crypto.prototype.subtle", "only over HTTPS or on localhost"),
    ],
)
def test_the_browser_recomputes_a_roll(open_page, slug, meddling, verdict):
    page = open_page(f"/games/{slug}/entries/3/")
    page.evaluate(f"() => {{ {meddling} }}")
    page.get_by_role("button", name="Check this roll").click()
    expect(page.get_by_role("status")).to_contain_text(verdict)


def test_a_removed_text_leaves_an_open_page_and_the_download_verifies(open_page, site, slug):
    watcher = open_page(f"/games/{slug}/")
    expect(watcher.locator("#entry-4")).to_contain_text("Unrepeatable")
    page = open_page(f"/games/{slug}/entries/4/", "general")
    page.get_by_text("Remove this comment’s text").click()
    page.get_by_role("button", name="Remove the text for good").click()
    for each in (page, watcher):
        expect(each.locator("#entry-4")).to_contain_text("A moderator removed")
    page.goto(f"/games/{slug}/history/")
    with page.expect_download() as download:
        page.get_by_role("link", name="the whole log").click()
    assert "Verified 5 entries" in site.gndt("verify", str(download.value.path())).stdout


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_every_audit_page_passes_axe_and_fits_the_screen(open_page, axe, slug, width, scheme):
    page = open_page(f"/games/{slug}/statistics/", "general", width=width, color_scheme=scheme)
    chart = page.get_by_role("link", name="Ada", exact=True).get_attribute("href")
    paths = ["statistics/", "history/", "entries/3/", "combats/3.1/", "table/?at=3&compare=1"]
    for address in [chart, *(f"/games/{slug}/{path}" for path in paths)]:
        assert page.goto(address).status == 200
        axe(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address

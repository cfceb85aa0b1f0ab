"""A whole Skirmish, as its players and a visitor see it."""

import pytest
from playwright.sync_api import expect

from tests.browser.games import MILL, cell, is_live
from tests.server import PASSWORD, new_token


def test_a_newcomer_signs_up_and_fights_to_a_death_while_two_pages_follow(site, open_page):
    slug = site.load_game(MILL)
    game = f"/games/{slug}/"
    bo, visitor, newcomer = (
        is_live(open_page(game, "bo")),
        is_live(open_page(game)),
        open_page(game, width=360),
    )
    for page in (bo, visitor):
        page.evaluate("window.neverReloaded = true")

    newcomer.get_by_role("link", name="Sign up and join").click()
    newcomer.fill("[name=username]", f"cy{new_token()[:6]}")
    for password in newcomer.locator("[type=password]").all():
        password.fill(PASSWORD)
    newcomer.keyboard.press("Enter")
    newcomer.get_by_label("Name").fill("Cy")
    newcomer.get_by_label("Team").select_option(label="Red")
    newcomer.get_by_label("Rifle").check()
    newcomer.get_by_role("button", name="Join").click()
    newcomer.get_by_label("Accuracy").fill("70")
    expect(newcomer.get_by_label("Dodge")).to_have_value("49")
    newcomer.get_by_role("button", name="Set stats").click()
    newcomer.get_by_role("button", name="Target Bo").click()
    for health in ("6", "0"):  # With 70 against 9, no shot can miss.
        newcomer.locator('button[value="Firing Rifle at Bo x3"]').click()
        expect(cell(newcomer, "Bo", "Health")).to_have_text(health)

    for page in (newcomer, bo, visitor):
        expect(page.locator("#log")).to_contain_text("Bo is Dead.")
        expect(page.locator("#table tr.dead")).to_contain_text("Bo")
        expect(cell(page, "Cy", "Kills")).to_have_text("1")
    expect(bo.locator("#panel")).to_contain_text("Bo is Dead")

    pk = site.python("result = Soldier.objects.get(game__slug=slug, name='Ada').pk", slug=slug)
    general = open_page(f"/admin/combat/soldier/{pk}/change/", "general")
    general.fill("[name=armor]", "4")
    general.fill("[name=reason]", "Found a helmet")
    general.click("[name=_save]")
    for page in (newcomer, bo, visitor):
        expect(page.locator("#log .entry").first).to_contain_text("general Moderator")
        expect(page.locator("#log .entry").first).to_contain_text("Found a helmet Ada’s Armor 0 → 4")
        expect(cell(page, "Ada", "Armor")).to_have_text("4")
    assert bo.evaluate("window.neverReloaded") and visitor.evaluate("window.neverReloaded")

    visitor.get_by_role("link", name="History").click()
    for told in (
        "Cy joins Red",
        "Set Accuracy 70 Dodge 49",
        "Cy targets Bo",
        "Bo is Dead.",
        "Found a helmet",
    ):
        expect(visitor.locator("main")).to_contain_text(told)


def test_the_same_forms_work_with_javascript_off(site, open_page):
    ada = open_page(f"/games/{site.load_game(MILL)}/", "ada", java_script_enabled=False)
    ada.get_by_role("button", name="Target Bo").click()
    ada.locator('button[value="Firing Rifle at Bo x1"]').click()
    expect(cell(ada, "Bo", "Health")).to_have_text("6")

    ada.fill("#text", "I target Boo")
    ada.get_by_role("button", name="Post", exact=True).click()
    expect(ada.locator("#text")).to_have_value("I target Boo")
    ada.get_by_role("button", name="Post as plain talk").click()
    expect(ada.locator("#log .entry.talk")).to_contain_text("I target Boo")


def test_a_moderator_plays_an_unowned_soldier_from_the_panel(site, open_page):
    file = MILL.replace(
        "health = 900 },", 'health = 900 }, { name = "Crow", holster = ["Pistol"], dodge = 1 },'
    )
    general = open_page(f"/games/{site.load_game(file)}/", "general")
    general.get_by_label("Act for").select_option(label="Crow")
    general.get_by_role("button", name="Target Ada").click()
    expect(general.locator("#log .said")).to_have_text("As Crow: I target Ada")
    expect(general.get_by_role("button", name="Withdraw")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_the_players_pages_pass_axe_and_fit_the_screen(site, open_page, axe, width, scheme):
    long_name = "Wolfeschlegelsteinhausenbergerdorffsson"
    slug = site.load_game(MILL.replace("Battle Droid", long_name))
    ada = site.client("ada")
    for text in (
        "Kit + Rope",
        "Undo 2",
        f"I target {long_name}. Firing Rifle at {long_name}",
        "> q\n#2 4DICE6kh3 " + "w" * 200,
    ):
        ada.comment(slug, text)
    page = open_page("/", "ada", width=width, color_scheme=scheme)
    page.goto(f"/games/{slug}/")
    sheet = page.locator("#table tbody a").first.get_attribute("href")
    stranger = open_page("/", "stranger", width=width, color_scheme=scheme)
    visits = [(page, path) for path in ("/", f"/games/{slug}/", f"/games/{slug}/rules/", sheet)]
    for viewer, path in [*visits, (stranger, "/"), (stranger, f"/games/{slug}/join/")]:
        viewer.goto(path)
        axe(viewer)
        assert viewer.evaluate("document.documentElement.scrollWidth") <= width, path

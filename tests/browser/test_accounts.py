"""The account pages, the error pages and the demo's bar, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.server import PASSWORD, Server, new_token

NEW = "heather-and-broom-52"


def test_an_account_from_sign_up_to_deletion_by_keyboard(open_page):
    page, name = open_page("/accounts/signup/"), f"u{new_token()[:8]}"

    def fill_in(*values):
        page.locator("main input:not([type=hidden])").first.focus()
        with page.expect_navigation():
            for value in values:
                page.keyboard.type(value)
                page.keyboard.press("Tab")
            page.keyboard.press("Enter")

    fill_in(name, PASSWORD, PASSWORD)
    page.goto("/accounts/password/")
    fill_in(PASSWORD, NEW, NEW)
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    page.context.clear_cookies()
    page.goto("/accounts/delete/")
    fill_in(name, NEW)
    expect(page.get_by_role("heading", level=1)).to_have_text("Delete your account")
    fill_in(NEW)
    expect(page.get_by_text("Your account is deleted")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_every_account_page_fits_and_passes_axe(open_page, axe, width, scheme):
    page = open_page("/accounts/login/", "ada", width=width, color_scheme=scheme)
    page.get_by_label("Username").fill("nobody")
    page.get_by_label("Password").fill("wrong")
    page.get_by_label("Password").press("Enter")
    expect(page.get_by_text("do not match an account")).to_be_visible()
    axe(page)
    for path in ("", "signup/", "password/", "email/", "delete/", "reset/", "reset/x/y/", "nowhere/"):
        page.goto(f"/accounts/{path}")
        axe(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_demo_changes_player_in_one_click_and_stays_on_the_page(open_page, axe, tmp_path):
    with Server(tmp_path, demo=True, postgresql="") as demo:
        page = open_page("/", server=demo, width=360)
        page.locator('main a[href^="/games/"]').first.click()
        page.wait_for_url("**/games/**")
        game = page.url.partition("#")[0]
        for button in page.get_by_role("form", name="Demo").get_by_role("button").all():
            button.click()
            expect(button).to_have_attribute("aria-pressed", "true")
            assert page.url.partition("#")[0] == game
        axe(page)
        page.close()

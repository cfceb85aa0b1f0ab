"""Game files for the browser tests, and what those tests do on a game page."""

from playwright.sync_api import expect

MILL = """
name = "The Old Mill"
slug = "mill"
ruleset = "skirmish"
moderators = ["general"]
stats = [
    { name = "Medals", edited_by = "players" },
    { name = "Kit", kind = "inventory", edited_by = "players" },
]
weapons = [
    { name = "Rifle", damage_rating = 6, max_shots = 3, ammo_per_shot = 1 },
    { name = "Pistol", damage_rating = 3, max_shots = 2 },
]
soldiers = [
    { name = "Ada", team = "Red", player = "ada", holster = ["Rifle"], accuracy = 90, dodge = 90 },
    { name = "Bo", team = "Blue", player = "bo", holster = ["Pistol"], accuracy = 9, dodge = 9, health = 12 },
    { name = "Battle Droid", team = "Blue", accuracy = 5, dodge = 5, health = 900 },
]
"""


def cell(page, soldier, stat):
    column = page.locator("#table thead th").all_text_contents().index(stat)
    row = page.locator("#table tbody tr", has=page.get_by_role("link", name=soldier, exact=True))
    return row.locator("th, td").nth(column)


def entry_numbers(page):
    return page.locator("#log .entry").evaluate_all("all => all.map(entry => Number(entry.id.slice(6)))")


def say(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")
    expect(page.locator("#text")).to_have_value("")


def is_live(page):
    expect(page.locator("#connection")).to_have_text("Live")
    return page

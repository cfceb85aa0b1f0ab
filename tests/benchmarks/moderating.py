"""The admin's lists and forms, spreadsheet imports, and the balance lab."""

import asyncio
import html
import re
import time

from tests.benchmarks.client import Line
from tests.benchmarks.measuring import medians
from tests.benchmarks.playing import Duels
from tests.benchmarks.sites import GAME, SLUG
from tests.server import new_token

IDS = """
    soldiers = list(Soldier.objects.filter(game__slug=slug).order_by("pk"))
    result = {"game": soldiers[0].game_id, "soldier": soldiers[0].pk, "keys": [each.key for each in soldiers]}
"""
PAGES = {
    "A game's settings": "game/{game}/change/",
    "The soldier list": "soldier/?game={game}",
    "… searched": "soldier/?game={game}&q=Soldier1",
    "A soldier's form": "soldier/{soldier}/change/",
    "The weapon list": "weapon/?game={game}",
    "The member list": "seat/?game={game}",
    "The log": "entry/?game={game}",
}


def hidden_values(page):
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: html.unescape(value) for name, value in fields}


async def measure(sites, report):
    lines = [await Line.open(site, "general") for site in (sites.large, sites.small)]
    ids = [site.python(IDS, slug=SLUG) for site in (sites.large, sites.small)]
    for name, pattern in PAGES.items():
        paths = [f"/admin/combat/{pattern.format(**each)}" for each in ids]
        works = [lambda line=line, path=path: line.get(path) for line, path in zip(lines, paths, strict=True)]
        report.row(f"{name}, large game", *await medians(*works, times=40), "small", most=1.5)

    site = sites.fresh(100)
    general = await Line.open(site, "general")
    await _import(site, general, 20)
    few, many = [min([await _import(site, general, rows) / rows for _ in range(3)]) for rows in (150, 1500)]
    report.row("Importing a roster of 1,500, for each row", many, few, "150 rows", most=1.5, unit="µs")

    first, second = site.python(IDS, slug=SLUG)["keys"][:2]

    async def lab():
        data, seconds = {"first": first, "second": second, "fights": 10_000}, 0
        while data:
            seconds += await general.post(GAME + "lab/", data)
            rest = re.search(r'name="run" value="([^"]+)"', general.text)
            data = rest and {"run": rest[1]}
        assert "Finished: 10,000 fights" in general.text
        return seconds

    [floor] = await medians(general.floor)
    [fights] = await medians(lab, times=5)
    report.row("The balance lab, 10,000 fights", fights, floor, "floor", most=1000)

    duels = await Duels.start(sites.small)
    general = duels.general
    first, second = ids[1]["keys"][20:22]
    [alone] = await medians(duels.round)
    running = asyncio.create_task(medians(lab, times=5))
    [beside] = await medians(duels.round)
    await running
    report.row("A round while the lab runs", beside, alone, "alone", most=1.5)


async def _import(site, general, rows):
    """Upload a roster to a new game, and confirm its preview."""
    slug = site.load_game('name = "Draft"\nslug = "draft"\nruleset = "skirmish"\nmoderators = ["general"]')
    game = site.python("result = Game.objects.get(slug=slug).pk", slug=slug)
    address, boundary = f"/admin/combat/soldier/import/?game={game}", new_token()
    sheet = "Name,Team,Health,Armor\n" + "".join(
        f"Recruit {n},Team {n % 4},12,{n % 3}\n" for n in range(rows)
    )
    part = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    body = f"{part}{sheet}\r\n--{boundary}--\r\n".encode()
    start = time.perf_counter()
    await general.request(
        "POST", address, body, {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    )
    await general.post(address, hidden_values(general.text) | {"reason": "New recruits"}, {}, 302)
    return time.perf_counter() - start

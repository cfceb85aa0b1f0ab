"""A moderator saves forms on a real server while a player posts."""

from concurrent.futures import ThreadPoolExecutor

from tests.browser.games import MILL
from tests.server import Server

TIMES = 15


def test_neither_an_edit_nor_a_comment_is_lost_or_refused(tmp_path):
    with Server(tmp_path) as site, ThreadPoolExecutor(2) as pool:
        slug = site.load_game(MILL)
        pk = site.python("result = Soldier.objects.get(name='Ada').pk")
        ada, general = site.client("ada"), site.client("general")

        def edit(armor):
            data = {"armor": armor, "shown": f'{{"armor": {armor - 1}}}', "reason": "More plate"}
            return general.post(f"/admin/combat/soldier/{pk}/change/", data=data).status_code

        edits = pool.submit(lambda: [edit(armor) for armor in range(1, TIMES + 1)])
        posts = pool.submit(lambda: [ada.comment(slug, "Medals +1").status_code for _ in range(TIMES)])
        assert (edits.result(), posts.result()) == ([302] * TIMES, [200] * TIMES)
        stats = ada.state(slug)["soldiers"]["Ada"]
        assert (stats["Armor"], stats["Medals"]) == (TIMES, TIMES)

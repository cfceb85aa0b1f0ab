"""Nothing is lost or doubled in a crowd, in a crash, or in a backup taken during play."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.site.durability.battle import SLUG, Battle, audit, size
from tests.site.wire import Stream


def test_32_clients_fight_over_one_soldier_through_2_workers(new_site):
    site, each = new_site(workers=2).start(), size(12, 313)
    battle, last = Battle(site, 32, each), 32 * each + 1

    def watch(stream):
        ids, comments = [], 0
        for event in stream:
            ids += [event.id] if event.id else []
            comments += event.data.count("That was turn ")
            if stream.last == last:
                break
        return ids, comments

    with ExitStack() as stack:
        streams = [stack.enter_context(Stream(site, SLUG, 1)) for _ in range(4)]
        watching = stack.enter_context(ThreadPoolExecutor(4)).map(watch, streams)
        with battle:
            pass
        for ids, comments in watching:
            assert ids == sorted(set(ids))
            assert comments == 32 * each
    assert (len(battle.acknowledged), battle.setbacks) == (32 * each, {})
    battle.audit()
    assert "ERROR" not in site.log
    print(f"\n{len(battle.acknowledged)} comments, no error")


def test_the_server_is_killed_again_and_again_while_clients_retry(new_site):
    site, kills, chance = new_site(workers=2).start(), size(3, 100), random.Random(7)
    with Battle(site, 8) as battle:
        for _ in range(kills):
            battle.progress(chance.randint(1, 40))
            time.sleep(chance.random() / 50)
            site.kill()
            site.start()
        battle.progress(10)
    assert set(battle.setbacks) == {"cut off"}
    battle.audit()
    print(f"\n{kills} kills, {len(battle.acknowledged)} comments, {battle.setbacks['cut off']} retries")


def test_a_backup_taken_during_play_is_one_whole_moment_of_it(new_site):
    site, copy = new_site().start(), new_site()
    with Battle(site, 8) as battle:
        battle.progress(size(50, 3000))
        before = dict(battle.acknowledged)
        site.gndt("backup", "during-play")
        during = len(battle.acknowledged) - len(before)
        battle.progress(10)
    assert (during > 0, battle.setbacks) == (True, {})
    battle.audit()

    copy.gndt("restore", site.folder / "during-play")
    restored = audit(copy.start())
    assert before.items() <= restored.items() < battle.acknowledged.items()
    print(f"\n{len(restored)} comments restored; {during} were posted while the backup ran")

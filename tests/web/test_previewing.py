"""Previewing a comment."""

from combat.models import Entry, Head


def test_a_preview_says_how_the_text_will_be_read_and_draws_no_dice(ada, dice):
    seed = Head.objects.get().seed
    text = ada.htmx("preview/", text="I target Bo. Firing Rifle at Bo x3. dice=2d10kh1+3").text
    for step in ("Target Bo", "Fire 3 shots from Rifle at Bo", "Roll 2d10kh1+3"):
        assert step in text
    assert (Entry.objects.count(), Head.objects.get().seed, ada.stats("Ada")["Ammo"]) == (1, seed, 60)


def test_a_preview_gives_the_refusal(ada):
    assert "Did you mean Bo?" in ada.htmx("preview/", text="I target Boo").text


def test_a_preview_says_when_a_comment_is_only_talk(ada):
    assert "Plain talk" in ada.htmx("preview/", text="Maybe I target Bo").text


def test_without_javascript_the_preview_is_the_page_with_the_text_kept(ada):
    text = ada.post(ada.game.url + "preview/", {"text": "I target Bo"}).text
    assert "I target Bo</textarea>" in text
    assert "Will be read as" in text


def test_previews_are_rate_limited(ada, settings):
    settings.GNDT_PREVIEWS_PER_MINUTE = 1
    assert [ada.htmx("preview/", text="Hi").status_code for _ in range(2)] == [200, 429]

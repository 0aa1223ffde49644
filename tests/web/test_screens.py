"""Every question of the bank on a phone, and figures in the dark."""

import io

import numpy as np
import pytest
from PIL import Image

from grader.exercise.bank import exercise_ids

BANK = "".join(f'[[question]]\nexercise = "{x}"\ndifficulty = "hard"\n' for x in exercise_ids())
# Whatever reaches past its card must lie in something that scrolls, and that shows a shadow.
CUT_OFF = """() => [...document.querySelectorAll('.question')].flatMap((question) => {
  const edge = question.getBoundingClientRect().right;
  const isCued = (e) => e !== question && (
    getComputedStyle(e).backgroundAttachment.includes('local') && e.scrollWidth > e.clientWidth
    && e.getBoundingClientRect().right <= edge || isCued(e.parentElement));
  const isCut = (e) => e.getBoundingClientRect().right > edge && !isCued(e);
  return [...question.querySelectorAll('*')].filter(isCut).slice(0, 1)
    .map((e) => `${question.querySelector('h2').innerText}: ${e.outerHTML.slice(0, 80)}`);
})"""
SMALLEST_LABEL = """() => Math.min(...[...document.querySelectorAll('.figure text')].map(
  (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


def brightness(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("L"), dtype=int)


def test_nothing_in_the_bank_is_cut_off_or_shrunk_on_a_phone(browser, make_site, launch):
    site = make_site(questions=BANK)
    site.now = None
    link = launch("serve", site.folder) + site.link("ada")
    with browser.new_context(viewport={"width": 360, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        for path in ("", "/results"):
            page.goto(link + path)
            assert page.locator(".question").count() == len(exercise_ids())
            assert page.evaluate(CUT_OFF) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert 10 <= page.evaluate(SMALLEST_LABEL) < 20
            site.release()
        assert page.locator(".solution").count() > len(exercise_ids())


def test_the_shadow_shows_only_on_a_side_where_there_is_more(browser, site, launch):
    with browser.new_context(viewport={"width": 240, "height": 800}) as context:
        page = context.new_page()
        page.goto(launch("serve", site.folder) + site.link("ada"))
        figure = page.locator(".figure").first
        start = brightness(figure)[4]
        figure.evaluate("figure => figure.scrollTo(9999, 0)")
        end = brightness(figure)[4]
    assert start[3] == end[-4] == 255 and max(start[-4], end[3]) < 220


@pytest.mark.parametrize("automatic", [False, True], ids=["asked for", "automatic"])
def test_a_figure_is_light_on_dark(browser, site, launch, automatic):
    with browser.new_context(color_scheme="light") as context:
        page = context.new_page()
        page.goto(launch("serve", site.folder) + site.link("ada"))
        figure = page.locator(".figure svg").first
        strokes = brightness(figure) < 60
        page.emulate_media(color_scheme="dark")
        devtools = context.new_cdp_session(page)
        devtools.send("Emulation.setAutoDarkModeOverride", {"enabled": automatic})
        dark = brightness(figure)
    assert strokes.sum() > 200 and np.median(dark) < 50 and np.median(dark[strokes]) > 150

"""`tui-dq learn LESSON --html FILE`: the file, and the page in a browser."""

import re
import shutil
import signal
from contextlib import asynccontextmanager
from html import unescape

import pytest
from playwright.async_api import async_playwright
from rich.cells import cell_len
from rich.segment import Segment
from screens import in_lesson

import tui_dq
from tui_dq import solver
from tui_dq.app.application import save_theme
from tui_dq.runs.saved import save_run
from tui_dq.teaching.web.page import RecordedPage, View, web_page

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
TITLE = "</title><b>R&amp;D 学習 $title"
WORDS = '</script><img src="x.png"> <b>bold</b> & 表'
LEVEL = """
name = "<b>学&習</b>"
map = "SB"
[tiles]
B = { actions = [{ name = "<i>&", reward = 1, to = "stay" }, { name = "賭け", reward = 2, to = "stay" }] }
"""
LESSON = f"""
title = '{TITLE}'
[[pages]]
run = "run.dqrun"
step = 20
text = '{WORDS}'
[[pages]]
step = 21
predict = "1.selected"
text = "Which is selected?"
answer = "The table picks {{1.selected}}."
[[pages]]
text = "The last page."
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory, level_file):
    folder = tmp_path_factory.mktemp("lesson")
    save_run(tui_dq.Run(tui_dq.load(level_file(LEVEL))), folder / "run.dqrun")
    (folder / "lesson.toml").write_text(LESSON, encoding="utf-8")
    return folder / "lesson.toml"


@pytest.fixture(scope="module")
def exported(cli, lesson):
    assert cli.output("learn", lesson, "--html", lesson.with_suffix(".html")) == ""
    return lesson.with_suffix(".html")


def characters_of(html, picture):
    """What a picture writes as text, by row and by the x of its middle."""
    lines = dict(re.findall(r'<g id="(.*?)">(.*?)</g>', html))
    uses = re.findall(r'<use href="#(.*?)" y="(\d+)"', re.findall(r"<svg viewBox.*?</svg>", html)[picture])
    return {
        (int(y) // 16, int(x)): character
        for name, y in uses
        for places, text in re.findall(r'<text x="(.*?)".*?>(.*?)</text>', lines[name])
        for x, character in zip(places.split(), unescape(text), strict=True)
    }


async def test_the_picture_is_the_apps_screen_cell_for_cell(lesson, exported):
    async with in_lesson(lesson, (80, 30)) as user:
        await user.until("bold")
        await user.pilot.resize_terminal(80, 24 + len(user.panel("caption")))
        await user.settle()
        lines = user.lines
    on_screen = {
        (row, 8 * cell_len(line[:index]) + 4 * cell_len(character)): character
        for row, line in enumerate(lines[1:24], 1)
        for index, character in enumerate(line)
        if not (character.isspace() or "─" <= character <= "▟")  # Lines and blocks are shapes.
    }
    drawn = characters_of(exported.read_text(encoding="utf-8"), 0)
    assert {place: character for place, character in drawn.items() if place[0]} == on_screen
    assert "賭" in drawn.values()
    assert "paused" not in "".join(drawn.values())


def test_the_users_settings_change_no_byte_and_are_left_alone(
    cli, lesson, exported, user_folders, monkeypatch
):
    save_theme("light")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr("textual.constants.COLOR_SYSTEM", "256")
    before = sorted(user_folders.rglob("*"))
    assert cli("learn", lesson, "--html", "-").stdout_bytes == exported.read_bytes()
    assert sorted(user_folders.rglob("*")) == before


@pytest.mark.parametrize(
    ("character", "kind", "path"),
    [
        ("⢁", "dots", "M10 2h0M14 14h0"),
        ("▃", "solid", "M8 10h8v6h-8z"),
        ("┗", "thick", "M12 8v-8M12 8h4"),
        ("┤", "thin", "M12 8v-8M12 8v8M12 8h-4"),
    ],
)
def test_curves_bars_and_boxes_do_not_depend_on_the_font(character, kind, path):
    html = web_page("Shapes", [RecordedPage(View([[Segment(f" {character}")]], ""), None)])
    assert re.findall(r'<path class="(\w+)".*? d="(.*?)"', html) == [(kind, path)]
    assert character not in html


def test_an_interrupted_export_writes_nothing(cli, lesson, here, monkeypatch):
    solve = solver.solve

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return solve(*arguments)

    monkeypatch.setattr(solver, "solve", interrupted)
    assert cli("learn", lesson, "--html", "page.html").exit_code != 0
    assert list(here.iterdir()) == []


@pytest.mark.parametrize("name", ["lesson.toml", "run.dqrun"])
def test_an_input_is_not_written_over(cli, lesson, name):
    path = lesson.with_name(name)
    before = path.read_bytes()
    result = cli("learn", lesson, "--html", path)
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert "would replace an input" in result.stderr


def test_a_lesson_must_be_named(cli, here):
    result = cli("learn", "--html", "page.html")
    assert (result.exit_code, list(here.iterdir())) == (2, [])
    assert "--html needs a lesson" in result.stderr


def test_a_page_that_is_too_large_is_refused(cli, lesson, here, monkeypatch):
    monkeypatch.setattr("tui_dq.teaching.web.page.MOST_BYTES", 10_000)
    result = cli("learn", lesson, "--html", "page.html")
    assert (result.exit_code, list(here.iterdir())) == (2, [])
    assert "Split the lesson" in result.stderr


@pytest.mark.skipif(BROWSER is None, reason="There is no Chromium on PATH to try a lesson's web page in.")
async def test_the_page_works_by_key_and_by_touch(exported):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=BROWSER)
        async with opened(browser, exported, viewport={"width": 1366, "height": 680}) as page:
            await read_by_key(page)
        phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
        async with opened(browser, exported, **phone) as page:
            await read_by_touch(page)
        await browser.close()


@asynccontextmanager
async def opened(browser, path, **device):
    """The page, which must ask for nothing but itself and report no error."""
    page, requests, errors = await browser.new_page(**device), set(), []
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
    page.on("console", errors.append)
    page.on("pageerror", errors.append)
    await page.goto(path.as_uri())
    yield page
    assert (requests, errors) == ({path.as_uri()}, [])


async def seen(page):
    return await page.locator("body").inner_text()


async def picture(page):
    return await page.get_by_role("img").inner_html()


async def read_by_key(page):
    async def press(key):
        await page.keyboard.press(key)
        return await seen(page)

    assert await page.title() == TITLE
    assert TITLE in await seen(page) and WORDS in await seen(page)
    assert "1 of 3" in await press("b")
    question, asking = await press("Space"), await picture(page)
    assert "<i>&" in question and "賭け" in question and "picks" not in question and " is “" not in question
    assert await press("3") == question
    answers = [await press("1")]
    assert await picture(page) != asking
    assert await press("2") == answers[0]
    assert "3 of 3" in await press("ArrowRight") and "3 of 3" in await press("Space")
    assert await press("ArrowLeft") == question and await picture(page) == asking
    answers.append(await press("2"))
    right = re.search(r"picks (.*)\.", answers[0])[1]
    verdicts = [re.search(rf"(\w+), it is “{right}”", answer)[1] for answer in answers]
    assert verdicts == ["Yes" if choice == right else "No" for choice in ("<i>&", "賭け")]
    await page.reload()
    assert await seen(page) == question
    assert f"It is “{right}”" in await press("Space")
    await page.get_by_role("button", name="Back").click()
    assert "2 of 3" in await press("Space")


async def read_by_touch(page):
    async def tap(name):
        button = page.get_by_role("button", name=name)
        assert (await button.bounding_box())["height"] >= 44
        await button.tap()
        return await seen(page)

    assert "space" not in await seen(page)
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    assert "picks" not in await tap("Next")
    assert "The table picks" in await tap("賭け")
    assert "The last page." in await tap("Next")
    assert "picks" not in await tap("Back")
    assert "The table picks" in await tap("Show me")
    assert "TD error" in await tap("Glossary")
    assert "TD error" not in await tap("Close")

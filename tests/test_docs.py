"""The manual's links resolve, and its Python examples run: those of one page, one after another."""

import re
from pathlib import Path

import pytest
from screens import playing

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in MANUAL if EXAMPLE.search(page.read_text("utf-8"))]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def links_on(page):
    """Each relative link's file and anchor."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in targets]


def anchors_on(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in links_on(page):
        assert file.exists()
        assert not anchor or anchor in anchors_on(file), f"{file.name}#{anchor}"


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in MANUAL[1:]} <= {file for file, _ in links_on(MANUAL[0])}


def test_the_pages_that_the_source_names_exist():
    source = "".join(file.read_text("utf-8") for file in ROOT.glob("tui_dq/**/*.py"))
    named = {ROOT / name for name in re.findall(r"docs/[\w-]+\.md", source)}
    assert named and named <= set(MANUAL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, here):
    text, names = page.read_text("utf-8"), {"__name__": "example"}
    for example in EXAMPLE.finditer(text):
        lines_above = "\n" * text.count("\n", 0, example.start(1))
        exec(compile(lines_above + example[1], page, "exec"), names)


async def test_the_tour_quotes_the_screen():
    readme = MANUAL[0].read_text("utf-8")
    async with playing(seed=230) as user:
        for number, keys in ((1, ["space"] * 3), (2, ["y"])):
            words = readme[readme.index(f"\n{number}. **") : readme.index(f"\n{number + 1}. **")]
            figures = re.findall(r"\d+\.\d\d", words)
            assert figures
            await user.press(*keys)
            await user.until(lambda figures=figures: all(figure in user.text for figure in figures))

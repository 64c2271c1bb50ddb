"""A teacher's words reach the screen and the web page as typed."""

from pathlib import Path

import pytest
from screens import in_lesson

PERSIAN, FAMILY = "می\u200cخواهم", "👨\u200d👩\u200d👧"
MARKED = "\u200fשלום\u200e \u2067אב\u2069"


def lesson(page, title="Mine", level="casino"):
    Path("lesson.toml").write_text(f"title = '{title}'\n[[pages]]\nlevel = '{level}'\n{page}", "utf-8")
    return Path("lesson.toml")


@pytest.mark.parametrize("words", [PERSIAN, FAMILY, MARKED])
async def test_joiners_and_direction_marks_are_shown_as_typed(here, words):
    Path(f"{words}.txt").write_text("S.G")
    page = f'text = "{words} \\u001b[2J"\nchoices = ["a {words}", "b"]\nright = 1'
    async with in_lesson(lesson(page, words, f"{words}.txt"), (80, 24)) as user:
        await user.until(lambda: "[2J" in user.text)
        assert user.text.count(words) >= 4 and "\\u20" not in user.text
        assert "\x1b" not in user.text


def test_the_web_page_keeps_right_to_left_words_whole(cli, here):
    Path(f"{PERSIAN}.txt").write_text("S.G")
    path = lesson(f"text = '{PERSIAN} {FAMILY}'", PERSIAN, f"{PERSIAN}.txt")
    html = cli.output("learn", path, "--html", "-")
    assert f'<p dir="auto">{PERSIAN} {FAMILY}</p>' in html and f">{PERSIAN}</h1>" in html
    assert f">{PERSIAN}</text>" in html


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"\tanh \textrm \rm \rvert \rVert", None),
        (r"\epsilon \xi \alpha \upsilon \Upsilon \( a\,b \) \$", None),
        (r"x\neq y, \nabla \nu", None),
        (r"\tau is\nsmall, \ne.g. \"caf\u00e9\"\r\n\tOr \\nleq", r'\tau is small, e.g. "café" Or \nleq'),
        (r"\tau is big, \nso for $1 \nor $2 press \ne.g. x", r"\tau is big, so for $1 or $2 press e.g. x"),
        (r"Keys: \ne edits", "Keys: e edits"),
        ("one \\\n   two \\nthree", "one two three"),
    ],
)
async def test_backslashes_stay_as_typed_but_for_tomls_usual_escapes(here, written, shown):
    async with in_lesson(lesson(f'text = """{written} end"""'), (80, 24)) as user:
        await user.until(lambda: "end" in user.panel("caption")[1])
        assert user.panel("caption")[1].strip() == f"{shown or written} end"


@pytest.mark.parametrize("written", [r"\alpha \nleq 1", r"$\pi \ni b$"])
def test_what_could_be_a_line_break_or_tex_is_refused(cli, here, written):
    result = cli("learn", lesson(f'text = "{written}"'))
    assert result.exit_code == 2 and "lesson.toml:4: " in result.stderr and "line break" in result.stderr


@pytest.mark.parametrize("show", ["", "step = 3", "step = 3\nshow = 'update'", "show = 'world'"])
@pytest.mark.parametrize("text", ["学" * 600, ("学" * 25 + " ") * 23], ids=["unbroken", "spaced"])
async def test_the_longest_chinese_page_fits_the_smallest_screen(here, text, show):
    choices = f"choices = ['甲', '乙']\nright = 1\nanswer = '{text.replace('学', '答')}'"
    async with in_lesson(lesson(f"text = '{text}'\n{choices}\n{show}", "题" * 60), (80, 24)) as user:
        await user.until(lambda: "学" in user.text)
        assert user.text.count("学") == text.count("学") and "quit" in user.lines[23]
        assert "casino" in user.lines[0] and "1 of 1" in user.text
        await user.press("2")
        assert user.text.count("答") == text.count("学") and "quit" in user.lines[23]


async def test_words_that_are_taller_than_the_screen_scroll(here):
    text = " ".join(letter * 20 for letter in "가나다라마바사아자차카타파하거너더러머버서어저처커터퍼")
    async with in_lesson(lesson(f"text = '{text}'"), (80, 24)) as user:
        await user.until(lambda: "가" in user.text)
        assert "scroll" in user.lines[1] and "퍼" not in user.text and "quit" in user.lines[23]
        await user.press(*["down"] * 8)
        assert "퍼" in user.text and "가" not in user.text and "quit" in user.lines[23]

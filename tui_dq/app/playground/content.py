"""What the playground's panels show in one frame, and how each is drawn from that."""

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from tui_dq.app.playground.card_plan import CardPlan
from tui_dq.controller.snapshot import Snapshot
from tui_dq.drawing.inspector import draw_inspector
from tui_dq.drawing.log import draw_log
from tui_dq.drawing.scene import Scene, Tab
from tui_dq.drawing.split import draw_split
from tui_dq.drawing.status import draw_bar, draw_status, settings_in_brief
from tui_dq.drawing.text import Block, wrapped
from tui_dq.drawing.timeline import draw_timeline
from tui_dq.drawing.welcome import draw_welcome
from tui_dq.formatting import counted

if TYPE_CHECKING:
    from tui_dq.drawing.lesson import Caption
    from tui_dq.teaching.lessons.schema import Subject


class Detail(Enum):
    """What is asked for beside the maps, or on a narrow screen in their place."""

    NONE = "all"
    LOG = "log"
    SPLIT = "split"
    CURVES = "curves"  # Only a lesson's page puts them above the updates.


class Content(NamedTuple):
    snapshot: Snapshot
    scene: Scene
    plan: CardPlan
    tab: Tab
    detail: Detail
    action: int | None  # the inspected one
    caption: "Caption | None"
    subject: "Subject | None"  # all that a lesson's page shows, until a key asks for more
    screen_height: int


def _status(content: Content, width: int, _: int) -> Block:
    scene, page, state = content.scene, content.snapshot.lesson, content.snapshot.state
    if page and page.study:
        plan = page.study.plan
        settings = settings_in_brief(plan.settings, plan.learners)[1:]  # all but the seed
        facts = [f"{counted(plan.runs, 'seed')} of {plan.horizon}"]
        return draw_bar(plan.world.name, facts, settings, width, scene.styles)
    if scene.is_focused and state.startswith("paused"):
        state = "paused"  # The speed is of no matter to a page.
    return draw_status(scene, state, content.tab, content.plan.grid.cards, width)


def _notice(content: Content, width: int, height: int) -> Block:
    return wrapped(content.snapshot.notice, max(width, 2), content.scene.styles.warning)[:height]


def _standings(content: Content, width: int, _: int) -> Block:
    from tui_dq.drawing.progress import draw_standings

    return draw_standings(content.scene, width)


def _curves(content: Content, width: int, height: int) -> Block:
    from tui_dq.drawing.progress import draw_curves

    return draw_curves(content.scene, width, height)


def _updates(content: Content, width: int, height: int) -> Block:
    scene, plan = content.scene, content.plan
    if scene.run.step == 0 and not scene.run.records:
        return draw_welcome(scene, width, height)
    from tui_dq.drawing.updates import draw_updates

    return draw_updates(scene, plan.form, plan.grid.across, width, height)


def _timeline(content: Content, width: int, _: int) -> Block:
    return draw_timeline(content.scene.run, content.tab, width, content.scene.styles)


def _lesson(content: Content, width: int, _: int) -> Block:
    return content.caption.draw(width, content.screen_height, content.scene.styles) if content.caption else []


def _exhibit(content: Content, width: int, height: int) -> Block:
    from tui_dq.drawing import exhibits

    scene, page = content.scene, content.snapshot.lesson
    if page is None:
        return []
    if content.subject == "world":
        return exhibits.draw_world(scene, width, height)
    if content.subject == "cell":
        return exhibits.draw_cell(scene, width, height)
    if content.subject == "account":
        return exhibits.draw_accounts(page, scene, width, height)
    return exhibits.draw_many_seeds(page, width, height, scene.styles)


# By the panel's name. The maps and the explanation keep state of their own, so the view draws those.
DRAWERS: dict[str, Callable[[Content, int, int], Block]] = {
    "status": _status,
    "notice": _notice,
    "standings": _standings,
    "curves": _curves,
    "inspector": lambda content, width, height: draw_inspector(content.scene, content.action, width, height),
    "split": lambda content, width, height: draw_split(content.scene, width, height),
    "log": lambda content, width, height: draw_log(content.scene, width, height),
    "updates": _updates,
    "timeline": _timeline,
    "lesson": _lesson,
    "exhibit": _exhibit,
}

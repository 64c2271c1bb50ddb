"""Which of the playground's panels are seen, and how tall each is."""

from tui_dq.app.playground.card_plan import SHORTEST_MAPS
from tui_dq.app.playground.content import DRAWERS, Content, Detail
from tui_dq.drawing.inspector import inspector_height
from tui_dq.drawing.log import HEADING_LINES
from tui_dq.drawing.scene import Tab
from tui_dq.drawing.spacing import MARGIN
from tui_dq.drawing.status import draw_explanation

NOTICE_LINES, EXPLANATION_LINES, SPLIT_LINES = 4, 3, 13
WIDTH_FOR_DETAILS = 120  # The log or the split then fits beside the maps.
EXHIBITS = ("world", "cell", "account")
Heights = dict[str, int | None]  # by the panel's name; None takes what is left


def panel_heights(content: Content, width: int, explanation: str | None) -> Heights:
    plan, caption = content.plan, content.caption
    heights: Heights = {"status": 1}
    heights |= {"lesson": plan.caption_height} if caption else {"timeline": 1}
    if content.subject in EXHIBITS or (caption and caption.page.charts):
        return heights | {"exhibit": None}
    room, inner = plan.above_cards, width - 2 * MARGIN
    if content.snapshot.notice:
        notice = min(len(DRAWERS["notice"](content, inner, NOTICE_LINES)), max(room // 2, 1))
        heights["notice"] = notice
        room -= notice
    if explanation is not None:
        lines = max(len(draw_explanation(explanation, inner, content.scene.styles)), EXPLANATION_LINES)
        heights["explanation"] = lines
        room -= lines
    if content.tab is Tab.CURVES:
        standings = len(DRAWERS["standings"](content, inner, room))
        return heights | {"standings": standings if plan.has_gaps else standings + 1, "curves": None}
    cards_height = plan.grid.down * plan.form.height + min(plan.above_cards, 0)  # Long words come first.
    cards_height = max(cards_height, 0)
    if content.subject == "update":
        return heights | {"updates": cards_height} | ({"maps": None} if room >= SHORTEST_MAPS else {})
    if content.subject is not None:
        return heights | {"maps" if content.subject == "paths" else content.subject: None}
    if content.tab is Tab.UPDATE:
        heights["updates"] = cards_height
    else:
        room += cards_height
    return heights | _top_heights(content, width, room) if room > 2 else heights


def _top_heights(content: Content, width: int, room: int) -> Heights:
    """The maps and the details. The log fills what an inspector or a split leaves of their column."""
    detail = content.detail
    details: Heights = {}
    if content.scene.cursor is not None:
        details["inspector"] = inspector_height(content.scene) + 1
    if detail is Detail.SPLIT:
        details["split"] = SPLIT_LINES
    is_alone = detail in (Detail.LOG, Detail.SPLIT) and width < WIDTH_FOR_DETAILS
    spare = room - sum(filter(None, details.values()))
    if is_alone or spare < 2 * HEADING_LINES + 1:
        details = dict.fromkeys(details)
    if detail is Detail.LOG or any(details.values()):
        details["log"] = None
    if is_alone:
        return details
    return details | {"curves" if detail is Detail.CURVES else "maps": None}

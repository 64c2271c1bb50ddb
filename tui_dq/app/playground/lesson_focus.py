"""What a lesson's page asks the playground to show."""

from typing import TYPE_CHECKING, NamedTuple

from tui_dq.app.playground.content import Detail
from tui_dq.drawing.scene import MapLayer, Tab

if TYPE_CHECKING:
    from tui_dq.teaching.lessons.schema import Page, Subject


class LessonFocus(NamedTuple):
    """How far a page narrows the playground. The defaults show everything, as outside a lesson."""

    subject: "Subject | None" = None  # all that is shown
    only_learner: int | None = None  # if the page names one with its subject
    numbers_learners: bool = False

    @classmethod
    def of(cls, page: "Page") -> "LessonFocus":
        if page.show is None:
            return cls(numbers_learners=True)
        return cls(page.show, page.learner - 1 if page.learner else None)

    def widened(self) -> "LessonFocus":
        """The focus once a key has asked for more than the page's subject."""
        return LessonFocus(numbers_learners=self.numbers_learners)

    def shown(self, learners: int) -> range | None:
        """Which of so many learners are shown, or None if that depends on how many cards fit."""
        if self.only_learner is not None:
            return range(self.only_learner, self.only_learner + 1)
        return None if self.subject in (None, "update") else range(learners)


NO_FOCUS = LessonFocus()


def view_of(page: "Page") -> tuple[Tab, MapLayer, Detail]:
    """What the page opens on. One that names no subject always has the updates too."""
    tab = {"paths": Tab.MAPS, "curves": Tab.CURVES}.get(page.show or "", Tab.UPDATE)
    detail = Detail.NONE if page.panel == "maps" else Detail(page.panel)
    return tab, MapLayer[page.view.upper()], detail

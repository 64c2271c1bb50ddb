"""Everything that the editor's screen shows and changes, apart from the screen itself."""

from contextlib import suppress
from itertools import count

from tui_dq.editor.brush import Brush
from tui_dq.editor.draft import Draft, DraftAutosave
from tui_dq.editor.review import Problem, Review
from tui_dq.editor.text_editor import TextEditor
from tui_dq.runs.settings import Settings
from tui_dq.support.errors import InputError
from tui_dq.support.recovery import Orphan
from tui_dq.world.level.reading import parse_level
from tui_dq.world.world import World


class EditorState:
    """A draft, with its brush, its review, its recovery copy and any copies in a text editor."""

    def __init__(self, draft: Draft, settings: Settings) -> None:
        self.settings = settings
        self.review = Review(draft.present, "", settings)  # With no name, it is due for renewal.
        self.marks_overestimates = False
        self._problems_visited = count()
        self._attach(draft)

    def _attach(self, draft: Draft) -> None:
        self.draft = draft
        self.brush, self.autosave, self.text_editor = Brush(draft), DraftAutosave(draft), TextEditor(draft)

    def open(self, draft: Draft, orphan: Orphan | None = None) -> None:
        """Abandon the old draft. `orphan` is the recovery copy that the new one came from."""
        self.close(is_abandoned=True)
        self._attach(draft)
        if orphan:
            with suppress(InputError):  # The orphan then stays, and the next autosave warns.
                self.autosave.copy.take_over(orphan)

    def close(self, is_abandoned: bool) -> None:
        self.review.cancel()
        with suppress(InputError):  # The user was told at the first edit.
            self.autosave.close(is_abandoned)
        self.text_editor.close()

    def renew_review(self) -> bool:
        """Replace a review that is not of the present draft, and say whether it was replaced."""
        sketch, name = self.draft.present, self.draft.name
        if self.review.sketch is sketch and self.review.name == name:
            return False
        self.brush.stay_on_map()
        self.review.cancel()
        self.review = Review(sketch, name, self.settings)
        return True

    def world(self) -> World:
        """The draft's world, without waiting for the review. An invalid draft raises LevelError."""
        return self.review.world or World(parse_level(self.draft.text, self.draft.name))

    def go_to_next_problem(self) -> Problem | None:
        """The next error or warning in turn. The cursor moves to its first cell, if it has one."""
        problems = self.review.problems
        if not problems:
            return None
        problem = problems[next(self._problems_visited) % len(problems)]
        if problem.cells:
            self.brush.move_to(problem.cells[0])
        return problem

    def toggle_overestimates(self) -> None:
        """Show or hide the marks on overestimated cells. Showing them moves the cursor to the worst."""
        self.marks_overestimates = not self.marks_overestimates
        if self.marks_overestimates and self.review.overestimates:
            self.brush.move_to(self.review.overestimates[0].cell)

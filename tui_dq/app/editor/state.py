"""What is being edited, with no screen in it."""

from contextlib import suppress
from pathlib import Path

from tui_dq.editing.brush import Brush
from tui_dq.editing.draft import Draft, DraftAutosave
from tui_dq.editing.review import Review
from tui_dq.editing.text_editor import ExternalFile
from tui_dq.errors import InputError
from tui_dq.recovery import Orphan
from tui_dq.runs.settings import Settings


class EditorState:
    """A draft, with its brush, its review, its recovery copy and any copies in a text editor."""

    def __init__(self, draft: Draft, settings: Settings) -> None:
        self.settings = settings
        self.autosave, self.brush = DraftAutosave(draft), Brush(draft)
        self.review = Review(draft.present, "", settings)
        self.external_files: dict[Path, ExternalFile] = {}
        self.marks_overestimates = False

    @property
    def draft(self) -> Draft:
        return self.autosave.draft

    def open(self, draft: Draft, orphan: Orphan | None = None) -> None:
        """Abandon the old draft. `orphan` is what the new one was recovered from."""
        self.close(is_abandoned=True)
        self.autosave, self.brush = DraftAutosave(draft), Brush(draft)
        if orphan:
            with suppress(InputError):  # The orphan then stays, and the next autosave warns.
                self.autosave.copy.take_over(orphan)

    def close(self, is_abandoned: bool) -> None:
        self.review.cancel()
        with suppress(InputError):  # The user was told at the first edit.
            self.autosave.close(is_abandoned)
        while self.external_files:
            self.external_files.popitem()[1].close()

    def renew_review(self) -> bool:
        """Replace a review that is not of the present draft, and say whether it was replaced."""
        sketch, name = self.draft.present, self.draft.name
        if self.review.sketch is sketch and self.review.name == name:
            return False
        self.brush.stay_on_map()
        self.review.cancel()
        self.review = Review(sketch, name, self.settings)
        return True

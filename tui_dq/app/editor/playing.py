"""The playground on a draft, with the editor waiting underneath."""

from tui_dq.app.leaving import ClosesOnce
from tui_dq.app.playground.screen import Playground


class DraftPlayground(ClosesOnce, Playground):
    def on_mount(self) -> None:
        self.notify("Playing the draft. Press e to go back to it.", timeout=3)

    def action_edit(self) -> None:
        self.stage.pause()
        self.app.clear_notifications()
        self.leave(self.dismiss)

    def action_escape(self) -> None:
        if self.stage.driver.activity or self.stage.is_driving or self.board.scene().cursor:
            super().action_escape()
        else:
            self.action_edit()

"""Recovery copies and their owners."""

import subprocess
import sys

from tui_dq.support.recovery import RecoveryCopy, orphans

OWNER = """
from tui_dq.support.recovery import RecoveryCopy
copy = RecoveryCopy("notes")
copy.write("mine")
print(flush=True)
input()
"""


def texts():
    return [orphan.text for orphan in orphans("notes")]


def test_a_copy_is_an_orphan_only_once_its_process_has_died(user_folders):
    with subprocess.Popen([sys.executable, "-c", OWNER], stdin=-1, stdout=-1) as owner:
        owner.stdout.readline()
        assert texts() == []
        owner.kill()
        owner.wait()
    (orphan,) = orphans("notes")
    assert orphan.text == "mine"
    orphan.discard()
    assert list(orphan.file.parent.iterdir()) == []


def test_an_orphan_that_two_were_offered_is_lost_by_neither():
    old, first, second = (RecoveryCopy("notes") for _ in range(3))
    old.write("old")
    old.close()
    (orphan,) = orphans("notes")
    first.take_over(orphan)
    assert texts() == []
    first.write("newer")
    first.close()
    orphan.discard()
    second.take_over(orphan)
    second.close()
    assert sorted(texts()) == ["newer", "old"]

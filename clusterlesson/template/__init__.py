"""What lesson 12 needs to run from top to bottom on any file, and to say plainly why it cannot."""

from ._columns import as_frame, choose_roles, find_group, make_preparer
from ._files import read_file, save_table
from ._steps import NothingToDo, Steps

__all__ = [
    "NothingToDo",
    "Steps",
    "as_frame",
    "choose_roles",
    "find_group",
    "make_preparer",
    "read_file",
    "save_table",
]

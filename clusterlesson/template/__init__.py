"""The steps by which `analyse` takes a file to rows, for use in a pipeline of your own."""

from ._columns import as_frame, choose_roles, find_group, make_preparer
from ._files import read_file

__all__ = ["as_frame", "choose_roles", "find_group", "make_preparer", "read_file"]

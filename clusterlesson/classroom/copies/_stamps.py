"""Tell a notebook that we wrote, and nobody has changed, from every other.

Running and saving a notebook changes its bytes. So its stamp, `clusterlesson-stamp-2:` and a
SHA-256, digests only the cells' sources. Students may still hold notebooks with a stamp of format
1, on the bytes. A notebook whose stamp is missing, damaged or of another format is somebody's work.
"""

import hashlib
import json

from nbformat import NotebookNode

from ..files import BYTES_STAMP

_SOURCES = "clusterlesson-stamp-2:"

# Saving a notebook breaks a stamp of format 1. So for each that was ever given one, here is how its
# digest begins, and its digest in format 2: seven student copies, then seven with solutions.
_IN_FORMAT_2 = {
    "cd2f0386a35a6a2e": "139d8235e9dc3816e1f6630bd84d437a3df5782fd09c1675313e43d4e72a4e5b",
    "fbbbe2a3958f0dd4": "e71a054f88f87bfb01aafa21fc3d4340dcaa3fd5210cbc7067b9b77497c5383e",
    "1f70d575717a6e5c": "6576fa2b18e0154c637cd59e403dd5a1103dd6206b238ea5b7a8f9efec82aa79",
    "35522ee73f38fd25": "b73db0daac02d2df6894b437fdde273b683c45fdecb5248f6a6884ae3d352b0a",
    "58b186443e7c9662": "86d009113a5b6c6ad0466ef1f2b8c1caa5935996413016efd872ebe231f0c2cb",
    "ae1e56843b02b873": "6d48ae2052fa5e65256dc7d2bbe450dba8cf45446907f0fba8fd611eb7838408",
    "cd2550ef4f826598": "9a679a45cfde24b94abe3d069aef6fa684c1e3732e8f21052a4cdf25449145c1",
    "003c5cebaeb5950d": "385322b13311528bf3a6c61c9480b5249c47abad1430bc5b18e4dbfdffdc0d90",
    "42a4de889783ac41": "8d73a5736b39522e8dbdf34625bdb0e80c78dc2437f48df31ddb9d340f75001a",
    "1484c48683e4dd90": "a112bfd19b511a3ce7650c966936b24ae30a6b4370d92d460c22958fe5f5a51b",
    "391f746a4f81f9c7": "416fd050db6a3777697d1387a41209a27dcc6c40a195709bd97d83bcb6633394",
    "697230f4a5d5d2dd": "279a9c1e3da409ed2c01ae90d875b66c0185825ba5394d0d5e5680b148126129",
    "446c5f2b55b1b932": "682ac41822a7db9c73ba5440e1f2d9b6e01549acc5f35f2e3f767d9c31e6ba93",
    "e397af12efee6640": "9a679a45cfde24b94abe3d069aef6fa684c1e3732e8f21052a4cdf25449145c1",
}


def sources_stamp(notebook: NotebookNode) -> str:
    """The stamp, in format 2, of the cells as they are now.

    Blank cells are left out, because running a notebook's last cell adds one.
    """
    cells = [[cell.cell_type, cell.source] for cell in notebook.cells if cell.source.strip()]
    return _SOURCES + hashlib.sha256(json.dumps(cells).encode("ascii")).hexdigest()


def original_stamp(notebook: NotebookNode) -> str:
    """What `sources_stamp` was when we wrote the notebook, if it still says."""
    record = notebook.metadata.get("clusterlesson")
    stamp = str(record.get("stamp")) if isinstance(record, dict) else ""
    if stamp.startswith(BYTES_STAMP):
        return _SOURCES + _IN_FORMAT_2.get(stamp.removeprefix(BYTES_STAMP)[:16], "")
    return stamp


def is_untouched(notebook: NotebookNode) -> bool:
    return sources_stamp(notebook) == original_stamp(notebook)

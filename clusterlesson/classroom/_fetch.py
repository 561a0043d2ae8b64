"""Fill the data folder ahead of a class."""

import sys

from ..datasets._contents import verify
from ..datasets._files import FILES, DataError, data_folder


def fetch() -> int:
    """Download and check every file, going on past one that fails."""
    print(f"Data folder: {data_folder()}", flush=True)
    failed = 0
    for file in FILES:
        try:
            path = verify(file, download=True)
        except DataError as error:
            print(f"{file.title}: {error}", file=sys.stderr, flush=True)
            failed += 1
        else:
            print(f"{file.title}: {path.name} is ready ({path.stat().st_size / 1e6:.1f} MB)")
    if failed:
        print(f"{failed} of {len(FILES)} files cannot be used. The lessons will use stand-ins.")
        return 1
    print("To use the data elsewhere, copy this folder and point CLUSTERLESSON_DATA at the copy.")
    return 0

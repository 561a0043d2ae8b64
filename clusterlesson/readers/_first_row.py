"""Whether the first row of a table names its columns or is data."""

from itertools import pairwise

from ._columns import fold
from ._messages import listing
from ._numbers import is_missing, is_number, value

_USUAL_NAMES = {"text", "document", "doc", "body", "content", "message", "review", "sentence"}
_USUAL_NAMES |= {"label", "class", "category", "topic", "target", "title", "id", "name"}


def is_header(
    first: list[str], body: list[list[str]], numeric: list[int], wanted: list[str]
) -> bool:
    """Decide, or ask. `numeric` are the columns of numbers; `wanted`, names the caller gave."""
    body = [cells for cells in body if len(cells) >= len(first)]
    if not body:
        return not any(map(is_number, first))
    numeric = [i for i in numeric if i < len(first)]
    words = [i for i, cell in enumerate(first) if not is_number(cell) and not is_missing(cell)]
    recurring = {i for i in words if any(cells[i] == first[i] for cells in body)}
    lone = [i for i in words if i not in recurring]
    names = {fold(first[i]) for i in lone}
    misplaced = set(numeric) & set(words)
    if misplaced and 2 * len(misplaced) >= sum(not is_missing(first[i]) for i in numeric):
        return True
    if names & set(map(fold, wanted)):
        return True
    if not numeric:
        if wanted or names & _USUAL_NAMES:
            return True
        if recurring:
            return False
        raise _undecided(first)

    counts = [first[i] for i in numeric if first[i] and i not in misplaced]
    pandas_names = counts == [str(i) for i in range(len(counts))]
    if counts and pandas_names and not first[0] and all(cells[0] for cells in body):
        return True
    if misplaced or (not recurring and _like_names(first, body, numeric, lone)):
        raise _undecided(first)
    return False


def _like_names(
    first: list[str], body: list[list[str]], numeric: list[int], lone: list[int]
) -> bool:
    """Whether numbers in the first row could be years, wavelengths or column numbers."""

    def steps(cells: list[str]) -> list[float]:
        numbers = [value(cells[i].replace(",", "."), ".") for i in numeric if first[i]]
        return [round(b - a, 9) for a, b in pairwise(numbers)]

    def rises(cells: list[str]) -> bool:
        return all(step > 0 for step in steps(cells))

    for i in lone:  # one word above a column of classes that repeat
        classes = {cells[i] for cells in body}
        if fold(first[i]) in _USUAL_NAMES or (rises(first) and 4 * len(classes) <= len(body)):
            return True
    above_decimals = all(
        first[i].isdecimal() and 2 * sum(cells[i].isdecimal() for cells in body) < len(body)
        for i in numeric
    )
    if (
        lone
        and above_decimals
        and rises(first)
        and (len(numeric) > 1 or len(first[numeric[0]]) == 4)
    ):
        return True  # such as: gene, 0, 5, 30
    gaps = steps(first)
    if not gaps:
        return False
    if len(gaps) >= 7 and rises(first) and not any(map(rises, body)):
        return True
    if len(set(gaps)) > 1 or not gaps[0] or any(len(set(steps(c))) == 1 < len(gaps) for c in body):
        return False
    whole = all(first[i].isdecimal() for i in numeric if first[i])
    years = whole and all(1800 <= int(first[i]) <= 2100 for i in numeric if first[i])
    unlike = whole and not any(cells[i].isdecimal() for cells in body for i in numeric)
    if years:
        return not all(
            len(cells[i]) == 4 and cells[i].isdecimal() for cells in body for i in numeric
        )
    return unlike or (whole and len(gaps) >= 2 and gaps[0] > 0)


def _undecided(first: list[str]) -> ValueError:
    return ValueError(
        f"the first row ({listing(first, 6)}) could be column names or data. "
        "Pass header=True if it is names, or header=False if it is data."
    )

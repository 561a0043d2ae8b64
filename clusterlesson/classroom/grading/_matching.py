"""Tell which rows of a roster each submission's mark belongs on.

A student's row has their id and their name. A Moodle team's rows have its name in one column, and
the number in its folder's name, which is the group's, counts for nothing.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ._submissions import Submission

# Moodle escapes a team's name as HTML, and then drops or replaces some of its characters.
_LOST_FROM_A_FOLDERS_NAME = re.compile(r"""(?:amp|lt|gt|quot|#0?39);|[\s_&<>"`|':/\\?*]""")


@dataclass(frozen=True, eq=False)
class RosterRow:
    """One student of a roster. `names` are what an export may call them, the usual one first."""

    id: str
    names: Sequence[str]
    cells: list[str]
    details: Sequence[str] = ()  # in Moodle, the cells among which their team's name may be

    def __str__(self) -> str:
        return f"{self.names[0]} ({self.id})".strip()


@dataclass
class Matches:
    """`doubts` says why a submission that might have had a row has none.

    `in_doubt` are the rows that those submissions might have had.
    """

    owners: dict[RosterRow, Submission] = field(default_factory=dict)
    doubts: dict[Submission, str] = field(default_factory=dict)
    in_doubt: set[RosterRow] = field(default_factory=set)
    team_column: int | None = None  # among the details


def match(rows: Sequence[RosterRow], submissions: Sequence[Submission]) -> Matches:
    by_id = {row.id: row for row in rows}
    by_person = {one: [by_id[one.key]] for one in submissions if _agrees(one, by_id.get(one.key))}
    column = _team_column(rows, submissions, sum(bool(one.stated_name) for one in by_person))
    matches = Matches(team_column=column)
    if column is None:
        claims = by_person
        for one in submissions:
            if one.key in by_id and one not in claims:
                matches.doubts[one] = f"{one.stated_name} has the id of {by_id[one.key]}"
                matches.in_doubt.add(by_id[one.key])
    else:
        claims = {one: own for one, own in by_person.items() if not one.stated_name}
        teams = _teams(rows, column)
        for one in submissions:
            members = teams.get(_team_name(one.stated_name), [])
            if len({row.details[column] for row in members}) > 1:
                matches.doubts[one] = f"{one.name} fits the names of several teams"
                matches.in_doubt.update(members)
            elif members:
                claims[one] = members
    claimed = Counter(row for own in claims.values() for row in own)
    for one, own in claims.items():
        if shared := [row for row in own if claimed[row] > 1]:
            matches.doubts[one] = f"{one.name} is not the only submission for {shared[0]}"
            matches.in_doubt.update(own)
        else:
            matches.owners |= dict.fromkeys(own, one)
    return matches


def _team_column(
    rows: Sequence[RosterRow], submissions: Sequence[Submission], people: int
) -> int | None:
    """The column that names the most submissions, unless more are named as `people`.

    Its heading is translated. Of equals it is the last, since a profile's fields come before it.
    """
    names = {_team_name(one.stated_name) for one in submissions}
    columns = range(len(rows[0].details) if rows else 0)
    named, column = max(((len(names & {*_teams(rows, at)}), at) for at in columns), default=(0, 0))
    return column if named and named >= people else None


def _teams(rows: Sequence[RosterRow], column: int) -> dict[str, list[RosterRow]]:
    teams = defaultdict(list)
    for row in rows:
        if name := _team_name(row.details[column]):
            teams[name].append(row)
    return teams


def _team_name(text: str) -> str:
    return _LOST_FROM_A_FOLDERS_NAME.sub("", unicodedata.normalize("NFC", text))


def _agrees(submission: Submission, row: RosterRow | None) -> bool:
    """A file that is named for an id has no name to disagree."""
    stated = submission.stated_name
    return row is not None and (not stated or any(_is_name_of(stated, n) for n in row.names))


def _is_name_of(stated: str, listed: str) -> bool:
    """Whether an export's name is a roster's, in any order.

    Canvas runs the words together. Others may add some, such as a middle name or a team's.
    """
    ours, theirs = _words(stated), _words(listed)
    joined = "".join(ours)
    is_run_together = sorted(joined) == sorted("".join(theirs)) and all(w in joined for w in theirs)
    return is_run_together or set(theirs) <= set(ours)


def _words(name: str) -> list[str]:
    """In lower case, without accents, and without the marks that a file's name may lose."""
    letters = unicodedata.normalize("NFKD", re.sub(r"['’/]", "", name)).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if unicodedata.category(c)[0] != "M"))

"""Generated classes get their marks on their own rows, with names as each platform writes them."""

import csv
import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterlesson.classroom.grading._matching import match
from clusterlesson.classroom.grading._platforms import named_owners
from clusterlesson.classroom.grading._roster import Roster
from clusterlesson.classroom.grading._submissions import Submission

FIRST = ["Ann", "Anna", "Mary", "Myra", "Zoë", "Jean-Luc", "İpek", "雷", "Иван", "प्रिया"]
LAST = ["Lee", "O'Neil", "de la Cruz", "Groß", "李"]
TEAMS = [
    "1",
    "2",
    "Team 12",
    "Team 21",
    "C",
    "C++",
    "R&D",
    "a_b",
    "Ann Lee",
    "红队",
    "🙂",
    "A/B: x",
]
PEOPLE = st.lists(st.tuples(st.sampled_from(FIRST), st.sampled_from(LAST)), min_size=2, max_size=6)


@pytest.fixture(scope="module")
def owners(tmp_path_factory):
    """From a roster's rows and an export's names, the file that each id is given."""
    path = tmp_path_factory.mktemp("roster") / "roster.csv"

    def owners(rows, names, encoding="utf-8"):
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file).writerows(rows)
        _, named = named_owners(names)
        submissions = [Submission(n, o.id, stated_name=o.stated_name) for n, o in named.items()]
        assert len(submissions) == len(names)
        found = match(Roster(path).people, submissions).owners
        return {int(row.id): submission.name for row, submission in found.items()}

    return owners


def moodle_file(name, number):
    """After `get_student_prefix` in Moodle's mod/assign/classes/downloader.php."""
    cleaned = re.sub(r"""[&<>"`|':\\/]""", "", name.replace("_", " "))
    return f"{cleaned}_{number}_assignsubmission_file/hw.ipynb"


def canvas_file(name, number):
    """After `get_filename` in Canvas's lib/content_zipper.rb."""
    return re.sub(r"[ ,'-]", "", name.lower()) + f"_{number}_9{number}_hw.ipynb"


def worksheet(details):
    """Its headings are in no language."""
    rows = [[f"参加者{number}", *row, "", "10"] for number, row in enumerate(details, 1)]
    return [[f"h{at}" for at in range(len(rows[0]))], *rows]


@given(PEOPLE, st.data(), st.sampled_from(["Canvas", "Canvas, first name first", "Moodle"]))
def test_a_row_is_filled_just_when_its_id_and_name_both_agree(owners, people, data, platform):
    exported = data.draw(st.permutations(people))
    if platform == "Moodle":
        rows = worksheet([[f"{first} {last}", "Done"] for first, last in people])
        files = [moodle_file(" ".join(name), at) for at, name in enumerate(exported, 1)]
    else:
        form = "{1}, {0}" if platform == "Canvas" else "{0} {1}"
        rows = [[form.format(*name), at, "A", ""] for at, name in enumerate(people, 1)]
        rows.insert(0, ["Student", "ID", "Section", "Week (1)"])
        files = [canvas_file(f"{b}, {a}", at) for at, (a, b) in enumerate(exported, 1)]
    same = [at for at in range(len(people)) if people[at] == exported[at]]
    assert owners(rows, files) == {at + 1: files[at] for at in same}


@given(PEOPLE, st.data(), st.booleans(), st.integers(0, 2))
def test_a_teams_members_and_no_others_get_its_mark(owners, people, data, is_blind, fields):
    teams = [data.draw(st.sampled_from(TEAMS)) for _ in people]
    handed_in = data.draw(st.lists(st.sampled_from(teams), min_size=1, unique=True))
    numbers = data.draw(st.permutations(range(1, 8)))  # which are participants' numbers too
    files = {t: moodle_file(html.escape(t), n) for t, n in zip(handed_in, numbers, strict=False)}
    profiles = [[" ".join(name), *[data.draw(st.sampled_from(TEAMS))] * fields] for name in people]
    rows = [
        [*([] if is_blind else profile), "Done", team, "A Marker"]
        for profile, team in zip(profiles, teams, strict=True)
    ]
    expected = {at: files[team] for at, team in enumerate(teams, 1) if team in files}
    assert owners(worksheet(rows), list(files.values())) == expected


@pytest.mark.parametrize(
    ("teams", "folders"),
    [(["Red", "Red"], ["Red", "Red"]), (["A_B", "A B"], ["A B"])],
    ids=["two teams of one name", "two names of one folder"],
)
def test_teams_that_cannot_be_told_apart_get_nothing(owners, teams, folders):
    rows = worksheet([["Ann", "Done", team] for team in teams])
    assert owners(rows, [moodle_file(name, at) for at, name in enumerate(folders, 1)]) == {}


@pytest.mark.parametrize(
    ("row", "folder"),
    [
        (["Done"], "参加者"),
        (["Ann Lee", "Done"], "参加者"),
        (["Ann Lee", "Done", "Red"], "Red-Ann Lee"),
        (["Ann Lee", "Done"], "Lee Ann Marie"),
    ],
    ids=["blind", "blind but for the marker", "a team in an older Moodle", "a middle name"],
)
def test_moodles_other_names_for_a_student_agree(owners, row, folder):
    assert list(owners(worksheet([row, row]), [moodle_file(folder, 2)])) == [2]


def test_a_roster_that_excel_saved_again_keeps_its_names(owners):
    rows = [["Student", "ID", "Section", "W (1)"], ["Ng, Zoë", 1, "A", ""]]
    assert list(owners(rows, [canvas_file("Ng, Zoë", 1)], "cp1252")) == [1]

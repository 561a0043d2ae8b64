"""The manual's examples print what it says, and its links lead somewhere."""

import base64
import re
from pathlib import Path

import pytest

from clusterlesson.classroom.copies._notebook import code_cells, read_notebook, title
from clusterlesson.course import COURSE

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLE = re.compile(r"```python\n((?:(?!```).)+)```\n\n```text\n([^`]+)```", re.DOTALL)
FRACTION = re.compile(r"-?\d+\.\d+")
EXAMPLES = [
    pytest.param(*example, id=f"{path.stem}-{number}")
    for path, text in PAGES.items()
    for number, example in enumerate(EXAMPLE.findall(text))
]


@pytest.mark.parametrize(("code", "shown"), EXAMPLES)
def test_an_example_prints_what_is_shown(code, shown, capsys, pinned_versions):
    exec(code, {})
    printed = capsys.readouterr().out
    if pinned_versions:
        assert printed == shown
    else:  # another SciPy has other docstrings, and another scikit-learn other starts
        assert FRACTION.sub("#", printed).split() == FRACTION.sub("#", shown).split()
        found, wanted = ([*map(float, FRACTION.findall(text))] for text in (printed, shown))
        assert found == pytest.approx(wanted, abs=0.05)


def test_every_example_with_an_output_is_found():
    assert len(EXAMPLES) == sum(text.count("```\n\n```text") for text in PAGES.values()) > 0


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_links_lead_to_files_and_headings(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("path", COURSE.lesson_paths(), ids=lambda path: path.stem)
def test_the_readme_lists_the_lesson_with_its_minutes(path):
    lesson = read_notebook(path)
    minutes = re.search(r"about (\d+) minutes", lesson.cells[0].source)[1]
    link = re.escape(f"[{title(lesson)}](notebooks/{path.name})")
    assert re.search(rf"{link} \|.*\| {minutes} \|", PAGES[ROOT / "README.md"])


def test_the_readme_shows_the_first_lessons_heatmaps():
    cells = code_cells(read_notebook(COURSE.lesson_paths()[0]))
    (cell,) = (cell for cell in cells if "matching_heatmaps" in cell.source)
    stored = base64.b64decode(cell.outputs[0].data["image/png"])
    assert (ROOT / "docs" / "heatmaps.png").read_bytes() == stored

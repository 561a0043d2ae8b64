"""With no data and no network, every lesson runs on the stand-ins and makes a readable site."""

import sys

import pytest

from clusterlesson._lessons import lesson_paths
from clusterlesson.classroom._notebook import read_notebook, tags, title

pytestmark = pytest.mark.slow

RAW_FORMULAS = r"""texts => texts.flatMap(text => {
    const copy = text.cloneNode(true);
    copy.querySelectorAll("code, pre").forEach(code => code.remove());
    return copy.textContent.match(/\\[a-zA-Z]+|\$[^\s\d]/g) ?? [];
})"""
BAD_FIGURES = """images => images.filter(image =>
    !image.naturalWidth || !image.alt || image.alt.startsWith("No description")).length"""


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_the_lesson_runs_on_the_stand_ins_and_reads_offline(path, shell, page, tmp_path):
    lesson = read_notebook(path)
    progress = shell(sys.executable, "-m", "clusterlesson", "run", path.stem, data=False)
    code = "".join(cell.source for cell in lesson.cells if cell.cell_type == "code")
    assert ("on stand-in data" in progress) == (
        "lesson_corpus(" in code or "lesson_digits(" in code
    )

    page.goto((tmp_path / "site" / "index.html").as_uri())
    page.get_by_role("link", name=title(lesson)).click()
    page.wait_for_url(f"**/{path.stem}.html")
    assert page.title() == title(lesson)
    assert page.locator(".output img").count() > 0
    assert page.locator("img").evaluate_all(BAD_FIGURES) == 0
    assert page.locator(".text").evaluate_all(RAW_FORMULAS) == []
    solutions = sum("solution" in tags(cell) for cell in lesson.cells)
    assert page.locator("details.solution:not([open])").count() == solutions
    checks = sum("check" in tags(cell) for cell in lesson.cells)
    verdicts = page.locator(".check .output").all_inner_texts()
    assert ["Passed" in verdict for verdict in verdicts] == [True] * checks
    assert page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")

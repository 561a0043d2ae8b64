"""Lesson 12 from top to bottom, with its settings changed as its text tells a learner to."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from clusterlesson.classroom.copies._notebook import code_cells, read_notebook, tags
from clusterlesson.course import COURSE

KINDS = np.arange(120) % 2
WORDS = ["espresso beans roast milk barista cup", "orbit rocket launch moon probe booster"]


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"columns": ["weight"]}, {"text": "remark"}], ids=str)
def test_the_lesson_saves_a_report_and_both_files_with_their_clusters(
    settings, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    remarks = [" ".join(rng.choice(WORDS[kind].split(), 8)) for kind in KINDS]
    frame = pd.DataFrame({"weight": rng.normal(12 * KINDS).round(2), "remark": remarks})
    frame.to_csv("mine.csv", index=False)
    frame.head(6).rename(columns=str.title).to_csv("next.csv", index=False)

    first, *cells = code_cells(read_notebook(COURSE.lesson_paths()[-1]))
    names = {}
    exec(first.source, names)
    names |= {"PATH": "mine.csv", "SETTINGS": settings}
    for cell in cells:
        if "check" not in tags(cell):
            exec(cell.source.replace("NEW_PATH = None", 'NEW_PATH = "next.csv"'), names)

    (report,) = Path().glob("*.html")
    clusters = pd.read_csv(f"{report.stem}.csv")["cluster"]
    assert adjusted_rand_score(clusters, KINDS) == 1
    assert pd.read_csv(f"next by {report.stem}.csv")["cluster"].equals(clusters.head(6))

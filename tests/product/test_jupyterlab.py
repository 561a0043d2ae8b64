"""A student's first hour, in JupyterLab, in a real browser."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from clusterlesson._lessons import lesson_paths
from clusterlesson.classroom._notebook import read_notebook, tags

pytestmark = pytest.mark.slow

MINUTES = 60_000
WRONG = "def my_accuracy(labels_true, labels_pred):\n    return 0.5"
# Draw every cell, and not only those in view, so that the test can find them.
SETTINGS = "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
# What `clusterlesson lab` must overrule: another Python as the kernel, and another address.
OTHER_KERNEL = {"argv": ["another-python"], "display_name": "Other", "language": "python"}
OTHER_ADDRESS = {"ServerApp": {"ip": "127.0.0.2"}}


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")


def ask(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as answer:
        return answer.read()


@pytest.fixture
def server(tmp_path, environment):
    config = Path(environment["JUPYTER_CONFIG_DIR"])
    write_json(config / SETTINGS, {"windowingMode": "none"})
    write_json(config / "jupyter_server_config.json", OTHER_ADDRESS)
    write_json(tmp_path / "other" / "kernels" / "python3" / "kernel.json", OTHER_KERNEL)
    log = tmp_path / "lab.log"
    command = ["clusterlesson", "lab", "--port", "0", "--no-browser", "--expose-app-in-browser"]
    with log.open("wb") as stream:
        process = subprocess.Popen(
            [sys.executable, "-m", *command],
            cwd=tmp_path,
            env={**environment, "JUPYTER_PATH": str(tmp_path / "other")},
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
        )
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in (said := log.read_text(encoding="utf-8")):
            assert process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.2)
        (record,) = Path(environment["JUPYTER_RUNTIME_DIR"]).glob("jpserver-*.json")
        yield SimpleNamespace(**json.loads(record.read_text(encoding="utf-8")))
    finally:
        process.terminate()
        process.wait(timeout=60)


def place_of(lesson, tag, text=""):
    return next(i for i, c in enumerate(lesson.cells) if tag in tags(c) and text in c.source)


def open_and_run(page, server, path):
    """Open a student's copy, run all of it, and return its cells."""
    page.goto(f"{server.url}lab/tree/{path.name}?token={server.token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    last = page.locator(".jp-Notebook .jp-CodeCell .jp-InputPrompt").last
    done = last.filter(has_text=re.compile(r"\d"))
    errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    done.or_(errors).first.wait_for(state="attached", timeout=10 * MINUTES)
    assert errors.all_inner_texts() == []
    return page.locator(".jp-Notebook .jp-Cell")


def test_the_server_is_private_and_asks_no_other_host(server, page):
    connections = psutil.Process(server.pid).net_connections()
    assert {c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    with pytest.raises(HTTPError, match="403"):
        ask(f"{server.url}api/contents")
    specs = json.loads(ask(f"{server.url}api/kernelspecs?token={server.token}"))
    assert specs["kernelspecs"]["python3"]["spec"]["argv"][0] == sys.executable
    page.goto(f"{server.url}?token={server.token}")
    page.locator(".jp-Notebook h1").wait_for()
    settings = json.loads(page.locator("#jupyter-config-data").text_content())
    assert settings["news"] == {"disabled": True}
    assert not settings["extensionManager"]["can_install"]
    page.evaluate("() => jupyterapp.restored")
    for plugin, active in {"announcements": False, "notification": True}.items():
        name = f"@jupyterlab/apputils-extension:{plugin}"
        assert page.evaluate("name => jupyterapp.isPluginActivated(name)", name) == active


def test_a_student_answers_wrongly_then_rightly_and_takes_a_quiz(server, page):
    from playwright.sync_api import expect

    path = lesson_paths()[0]
    lesson = read_notebook(path)
    cells = open_and_run(page, server, path)
    place = place_of(lesson, "solution", "def my_accuracy(")
    verdict = cells.nth(place + 1).locator(".jp-OutputArea")
    expect(verdict).to_contain_text("Not attempted")
    for answer, said in [(WRONG, "Not yet"), (lesson.cells[place].source, "Passed")]:
        cells.nth(place).locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(answer)
        page.keyboard.press("Shift+Enter")
        expect(cells.nth(place + 1)).to_have_class(re.compile("jp-mod-active"))
        page.keyboard.press("Shift+Enter")
        expect(verdict).to_contain_text(said, timeout=MINUTES)

    quiz = cells.nth(place_of(lesson, "quiz"))
    right = quiz.locator("details", has_text="Yes.").first
    expect(right.get_by_text("Yes.", exact=True)).to_be_hidden()
    right.locator("summary").click()
    expect(right.get_by_text("Yes.", exact=True)).to_be_visible()


def test_a_slider_changes_its_figure(server, page):
    from playwright.sync_api import expect

    path = next(path for path in lesson_paths() if path.name.startswith("04"))
    cells = open_and_run(page, server, path)
    places = [i for i, cell in enumerate(read_notebook(path).cells) if "interactive" in tags(cell)]
    assert places
    for cell in map(cells.nth, places):
        figure = cell.locator("img.widget-image")
        before, address = figure.screenshot(), figure.get_attribute("src")
        cell.get_by_role("slider").press("ArrowRight")
        expect(figure).not_to_have_attribute("src", address, timeout=MINUTES)
        figure.evaluate("image => image.decode()")
        assert figure.screenshot() != before

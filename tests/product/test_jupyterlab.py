"""A student's first hour, in JupyterLab, in a real browser."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from clusterlesson.classroom.copies._notebook import read_notebook, tags
from clusterlesson.cli import main
from clusterlesson.course import COURSE

pytestmark = pytest.mark.slow

WRONG = "def count_rows(X):\n    return X.size"
SLIDER = """\
import matplotlib.pyplot as plt
from clusterlesson.notebook import slider
slider(lambda colour: plt.figure(figsize=(2, 1)).add_subplot(facecolor=colour), ["red", "blue"])"""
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


def answering_server(runtime):
    """The server's record of itself, once it answers.

    Its log is no guide. It says "is running at" first, then writes the record, and then listens.
    """
    for path in runtime.glob("jpserver-*.json"):
        with suppress(OSError, ValueError):  # not listening yet, or the record is half written
            record = json.loads(path.read_text(encoding="utf-8"))
            ask(f"{record['url']}api")
            return record


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    write_json(home / "config" / SETTINGS, {"windowingMode": "none"})
    write_json(home / "config" / "jupyter_server_config.json", OTHER_ADDRESS)
    write_json(home / "other" / "kernels" / "python3" / "kernel.json", OTHER_KERNEL)
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("JUPYTER")},
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTER_PATH": str(home / "other"),
    }
    log = home / "lab.log"
    command = ["clusterlesson", "lab", "--port", "0", "--no-browser", "--expose-app-in-browser"]
    with log.open("wb") as stream:
        process = subprocess.Popen(
            [sys.executable, "-m", *command],
            cwd=home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
        )
    try:
        deadline = time.monotonic() + 300
        while not (record := answering_server(home / "runtime")):
            assert process.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        yield SimpleNamespace(**record, folder=home / "my-lessons")
    finally:
        process.terminate()
        process.wait(timeout=120)


def place_of(lesson, tag):
    return next(place for place, cell in enumerate(lesson.cells) if tag in tags(cell))


def save(page):
    page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")


def wait_for_kernel(page, name):
    page.wait_for_function(
        """name => {
            const session = window.jupyterapp?.shell.currentWidget?.sessionContext;
            return session?.path === name && session.kernelDisplayStatus === "idle";
        }""",
        arg=name,
    )


def open_and_run(page, server, name):
    """Open a notebook in a workspace of its own, run all of it, and return its cells."""
    page.goto(f"{server.url}lab/workspaces/{name[:5]}/tree/{name}?token={server.token}")
    wait_for_kernel(page, name)
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    last = page.locator(".jp-Notebook .jp-CodeCell .jp-InputPrompt").last
    done = last.filter(has_text=re.compile(r"\d"))
    errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
    done.or_(errors).first.wait_for(state="attached")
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
    page.locator(".jp-Notebook h1", has_text="Start here").wait_for()
    settings = json.loads(page.locator("#jupyter-config-data").text_content())
    assert settings["news"] == {"disabled": True}
    assert not settings["extensionManager"]["can_install"]
    page.evaluate("() => jupyterapp.restored")
    for plugin, active in {"announcements": False, "notification": True}.items():
        name = f"@jupyterlab/apputils-extension:{plugin}"
        assert page.evaluate("name => jupyterapp.isPluginActivated(name)", name) == active


def test_a_student_answers_wrongly_then_rightly_and_comes_back(server, page, capsys):
    from playwright.sync_api import expect

    def listed():
        save(page)
        assert main(["lab", str(server.folder), "--no-launch"]) == 0
        return capsys.readouterr().out.splitlines()[1].partition(": ")[2]

    lesson = read_notebook(COURSE.start_path())
    cells = open_and_run(page, server, COURSE.start_path().name)
    assert listed() == "up to date; 0 of 1 passed; to do: count_rows"
    place = place_of(lesson, "solution")
    verdict = cells.nth(place + 1).locator(".jp-OutputArea")
    expect(verdict).to_contain_text("Not attempted")
    for answer, said in [(WRONG, "Not yet"), (lesson.cells[place].source, "Passed")]:
        cells.nth(place).locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(answer)
        page.keyboard.press("Shift+Enter")
        expect(cells.nth(place + 1)).to_have_class(re.compile("jp-mod-active"))
        page.keyboard.press("Shift+Enter")
        expect(verdict).to_contain_text(said)
    assert listed() == "kept, with your changes; 1 of 1 passed"

    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    wait_for_kernel(page, COURSE.start_path().name)
    cells.nth(place + 1).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+Enter")
    expect(verdict).to_contain_text("Run All Above Selected Cell")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menuitem", name="Run All Above Selected Cell").click()
    cells.nth(place + 1).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+Enter")
    expect(verdict).to_contain_text("Passed")


def test_a_quiz_opens_and_a_slider_moves_and_is_saved_as_a_sentence(server, page):
    from playwright.sync_api import expect

    lesson = read_notebook(COURSE.lesson_paths()[0])
    notebook = new_notebook(cells=[lesson.cells[place_of(lesson, "quiz")], new_code_cell(SLIDER)])
    notebook.metadata = lesson.metadata
    nbformat.write(notebook, server.folder / "widgets.ipynb")
    cells = open_and_run(page, server, "widgets.ipynb")
    right = cells.nth(0).locator("details", has_text="Yes.").first
    expect(right.get_by_text("Yes.", exact=True)).to_be_hidden()
    right.locator("summary").click()
    expect(right.get_by_text("Yes.", exact=True)).to_be_visible()

    figure = cells.nth(1).locator("img.widget-image")
    figure.evaluate("image => image.decode()")
    before, address = figure.screenshot(), figure.get_attribute("src")
    cells.nth(1).get_by_role("slider").press("ArrowRight")
    expect(figure).not_to_have_attribute("src", address)
    figure.evaluate("image => image.decode()")
    assert figure.screenshot() != before

    save(page)
    (output,) = read_notebook(server.folder / "widgets.ipynb").cells[1].outputs
    assert list(output.data) == ["text/plain"]
    assert "Run this cell" in output.data["text/plain"]

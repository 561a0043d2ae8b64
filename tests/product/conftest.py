"""A user's surroundings: a clean set of Jupyter folders, a shell, and a browser."""

import os
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def environment(tmp_path):
    """Environment variables that keep Jupyter away from the developer's own settings."""
    folders = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / "jupyter" / kind.lower())
        for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "PYTHONPATH"))}
    return {**inherited, **folders, "PYTHONUTF8": "1"}


@pytest.fixture
def shell(tmp_path, environment):
    """Runs a command outside the checkout, requires that it succeeds, and returns its output."""

    def run(*command, data=True):
        no_data = {} if data else {"CLUSTERLESSON_DATA": str(tmp_path / "no-data")}
        done = subprocess.run(
            [str(word) for word in command],
            cwd=tmp_path,
            env={**environment, **no_data},
            capture_output=True,
            encoding="utf-8",
            timeout=1800,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def page():
    """A headless Chromium tab. The test fails if the tab asks any other host for anything."""
    from playwright.sync_api import sync_playwright

    browser = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not browser:
        pytest.fail("Chromium was not found. Install it, or set CHROMIUM to its program.")
    requested = []
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser, args=QUIET_BROWSER)
        tab = chromium.new_page(viewport={"width": 1280, "height": 900})
        tab.set_default_timeout(60_000)
        tab.on("request", lambda request: requested.append(request.url))
        yield tab
        chromium.close()
    assert [url for url in requested if urlsplit(url).hostname not in {None, "127.0.0.1"}] == []

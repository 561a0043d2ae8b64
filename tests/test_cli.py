import subprocess
import sys

import pytest

from clusterlesson.cli import main


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "clusterlesson", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "{lab,run,handout,grade,analyse,fetch,doctor}" in done.stdout
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "argparse" in loaded
    assert not loaded & {"numpy", "pandas", "sklearn", "matplotlib", "nbformat", "jupyterlab"}


def test_no_command_shows_the_help(capsys):
    assert main([]) == 0
    assert "clusterlesson lab" in capsys.readouterr().out


def test_only_lab_takes_foreign_options(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["run", "--port=9999"])
    assert "unrecognized arguments: --port=9999" in capsys.readouterr().err

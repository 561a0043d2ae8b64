"""`clusterlesson fetch` and `clusterlesson doctor`."""

from importlib import metadata

import pytest

from clusterlesson import _doctor, _fetch
from clusterlesson.classroom import runner
from clusterlesson.cli import main
from clusterlesson.datasets import DEFAULT_MODEL, FILES, DataMissingError, _model


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("CLUSTERLESSON_DATA", str(tmp_path))
    return tmp_path


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(_doctor, "_jupyter", lambda: iter([]))


@pytest.mark.parametrize("failing", [None, FILES[0]])
def test_fetch_tries_every_file(data, monkeypatch, capsys, failing):
    def verify(file, *, download):
        assert download
        if file is failing:
            raise DataMissingError("no network")
        (data / file.name).touch()
        return data / file.name

    monkeypatch.setattr(_fetch, "verify", verify)
    assert main(["fetch"]) == (1 if failing else 0)
    out, err = capsys.readouterr()
    assert f"{FILES[1].name} is ready" in out
    assert ("no network" in err) == bool(failing)


def test_fetch_names_a_damaged_file_and_a_missing_one(data, capsys):
    (data / FILES[0].name).write_bytes(b"junk")
    assert main(["fetch"]) == 1
    err = capsys.readouterr().err
    assert f"{FILES[0].name} is damaged" in err
    assert f"{FILES[1].name} is not in the data folder" in err


@pytest.mark.slow
def test_doctor_passes_a_good_install_without_data(course, data, capsys):
    assert main(["doctor"]) == 0
    out = capsys.readouterr().out
    assert f"numpy {metadata.version('numpy')}" in out
    assert "imports clusterlesson" in out
    assert "clusterlesson fetch" in out


def test_doctor_faults_damaged_data(course, data, no_kernel, capsys):
    (data / FILES[1].name).write_bytes(b"junk")
    assert main(["doctor"]) == 1
    assert f"{FILES[1].name} is damaged" in capsys.readouterr().out


@pytest.mark.slow
def test_doctor_faults_a_kernel_that_cannot_import(course, data, monkeypatch, capsys):
    monkeypatch.setattr(_doctor, "_KERNEL_PROBE", "import no_such_library")
    assert main(["doctor"]) == 1
    assert "No module named 'no_such_library'. Reinstall" in capsys.readouterr().out


def test_doctor_faults_missing_and_old_packages(course, data, no_kernel, monkeypatch, capsys):
    needs = ["no-such-library>=1", "numpy>=999", "unwanted; extra == 'bench'"]
    monkeypatch.setattr(metadata, "requires", lambda name: needs)
    assert main(["doctor"]) == 1
    out = capsys.readouterr().out
    assert "no-such-library is not installed" in out
    assert 'too old. Run: python -m pip install "numpy>=999"' in out
    assert "Faults found: 2." in out


def test_doctor_goes_on_past_a_broken_library(course, data, monkeypatch, capsys):
    def broken():
        raise ImportError("DLL load failed")

    monkeypatch.setattr(_doctor, "_jupyter", broken)
    assert main(["doctor"]) == 1
    out = capsys.readouterr().out
    assert out.index("DLL load failed") < out.index(FILES[0].title)


def test_fetch_puts_the_model_in_the_data_folder_and_doctor_finds_it(
    embedder, course, tmp_path, no_kernel, monkeypatch, capsys
):
    paths, kept = _model.locate_model(), tmp_path / "models" / DEFAULT_MODEL
    monkeypatch.setenv("CLUSTERLESSON_DATA", str(tmp_path))
    monkeypatch.setattr(_model, "_from_hub", lambda *_: paths)
    main(["fetch", "--model"])
    assert f"{kept} is ready" in capsys.readouterr().out
    assert main(["doctor"]) == 0
    assert f"{DEFAULT_MODEL}: {kept}" in capsys.readouterr().out
    (kept / "onnx" / "model.onnx").rename(kept / "moved")
    assert main(["doctor"]) == 1
    assert "must hold onnx/model.onnx" in capsys.readouterr().out


def test_doctor_only_notes_a_missing_extra(course, data, no_kernel, monkeypatch, capsys):
    monkeypatch.setattr(_model, "find_spec", lambda name: name != "onnxruntime")
    assert main(["doctor"]) == 0
    assert "not installed. Run: python -m pip install onnxruntime\n" in capsys.readouterr().out


@pytest.mark.parametrize(("reason", "words"), [("", "confines"), ("it is odd", "--unconfined")])
def test_doctor_says_whether_grading_is_confined(reason, words, monkeypatch):
    monkeypatch.setattr(runner, "why_unconfined", lambda: reason)
    *_, finding = _doctor._runner()
    assert finding.level == ("note" if reason else "ok")
    assert words in finding.text and reason in finding.text

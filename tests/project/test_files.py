"""The files that describe the environment agree with each other."""

import re
import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"]


def bounds(lines):
    return {canonicalize_name(need.name): need.specifier for need in map(Requirement, lines)}


def test_the_conda_environment_is_in_step_with_pyproject():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    *packages, from_pip = environment["dependencies"]
    conda = bounds(line.replace("matplotlib-base", "matplotlib") for line in packages)
    assert conda == bounds([*NEEDED, f"python{PROJECT['requires-python']}", "pip"])
    assert from_pip == {"pip": ["--editable ."]}
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_constraints_are_plain_pins_within_the_declared_bounds():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = [line for line in lines if not line.startswith("#")]
    assert [pin for pin in pins if not re.fullmatch(r"[a-z0-9-]+==[\w.]+", pin)] == []
    pinned = dict(pin.split("==") for pin in pins)
    for name, allowed in bounds(NEEDED + PROJECT["optional-dependencies"]["browser"]).items():
        assert name in pinned, f"{name} is not pinned: run scripts/pin.py"
        assert pinned[name] in allowed, name

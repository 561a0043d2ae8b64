"""Every public name is documented."""

import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import clusterlesson as cl
from clusterlesson._reference import reference_notebook

MANUAL = Path(__file__).parents[1] / "docs" / "api.md"
MODULES = "accuracy coclust datasets exercises notebook plots selection spherical template timing"


def public():
    """Each public object once, under its shortest name."""
    yield from ((name, getattr(cl, name)) for name in cl.__all__)
    for home in MODULES.split():
        module = import_module(f"clusterlesson.{home}")
        names = [n for n in module.__all__ if getattr(module, n) is not getattr(cl, n, None)]
        yield from ((f"{home}.{name}", getattr(module, name)) for name in names)


def test_every_public_name_is_in_the_manual_and_has_a_docstring():
    words = set(re.findall(r"\w+", MANUAL.read_text(encoding="utf-8")))
    for name, thing in public():
        assert name.rpartition(".")[2] in words
        if callable(thing):
            own = vars(thing).get("__doc__") if inspect.isclass(thing) else thing.__doc__
            assert own and not own.startswith(f"{thing.__name__}("), name  # as a dataclass makes up


def test_every_public_thing_is_on_the_sites_reference_page():
    text = "\n".join(cell.source for cell in reference_notebook().cells)
    headings = re.findall(r"^### `cl\.(.+)`$", text, re.MULTILINE)
    described = [pkgutil.resolve_name(f"clusterlesson.{heading}") for heading in headings]
    homes = [found.name for found in pkgutil.iter_modules(cl.__path__) if found.name[0] != "_"]
    for module in [cl, *(import_module(f"clusterlesson.{home}") for home in homes)]:
        for name in getattr(module, "__all__", []):
            assert any(getattr(module, name) is thing for thing in described), (module, name)
    assert {"separation", "plots.separation"} <= set(headings)

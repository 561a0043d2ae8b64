"""Every exercise, by name."""

from . import _accuracy, _algorithms, _choosing_k, _efficiency, _error, _trust
from ._exercise import Exercise

EXERCISES = {
    name: exercise
    for lesson in (_accuracy, _error, _efficiency, _algorithms, _trust, _choosing_k)
    for name, exercise in lesson.EXERCISES.items()
}


def find(name: str) -> Exercise:
    if not isinstance(name, str) or name not in EXERCISES:
        raise ValueError(f"There is no exercise {name!r}. The names are: {', '.join(EXERCISES)}.")
    return EXERCISES[name]

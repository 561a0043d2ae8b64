"""Check a learner's answer, give a hint, or show the solution."""

from ._check import Result, check
from ._help import hint, solution

__all__ = ["Result", "check", "hint", "solution"]

"""Figures. Each function takes results, and returns the Axes or Figure that it drew."""

from ._costs import time_and_memory, time_by_idiom
from ._heatmaps import confusion_heatmap, matching_heatmaps
from ._k import k_scores
from ._residuals import residuals
from ._steps import hungarian_step, spherical_step

__all__ = [
    "confusion_heatmap",
    "hungarian_step",
    "k_scores",
    "matching_heatmaps",
    "residuals",
    "spherical_step",
    "time_and_memory",
    "time_by_idiom",
]

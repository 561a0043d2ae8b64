"""From a file to a report.

`_analyse` runs the steps. `_table` and `_texts` turn a source into `_rows` of numbers,
`_clusterings` finds the groups and segments, and `_doubts` tries to knock them down. `_verdict`
and `_report` put those `_findings` into words, and `_page` shows them.
"""

from ._analyse import analyse
from ._result import Analysis

__all__ = ["Analysis", "analyse"]

"""Find the cause of a wrong answer by mending it.

Small edits are made to the learner's own code. An edit names the cause only if the edited function
is right on every case. Its advice says what kind of slip it undid, and the edit is never shown.
"""

from ._search import repairs as repairs
from ._source import sources as sources

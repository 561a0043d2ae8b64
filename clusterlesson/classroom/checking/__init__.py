"""Judge what came back from an answer, and name the mistake."""

from ._catalogue import GRADING as GRADING
from ._catalogue import course_exercises as course_exercises
from ._catalogue import find as find
from ._catalogue import register as register
from ._catalogue import seal as seal
from ._check import check as check
from ._check import not_copied as not_copied
from ._conduct import count_steps as count_steps
from ._exercise import Case as Case
from ._exercise import CourseExercise as CourseExercise
from ._exercise import Exercise as Exercise
from ._exercise import Mistake as Mistake
from ._help import Help as Help
from ._help import hint as hint
from ._help import solution as solution
from ._judge import NOT_GENERAL as NOT_GENERAL
from ._judge import judge as judge
from ._notebooks import SOLUTION_BOUNDARY as SOLUTION_BOUNDARY
from ._notebooks import check_cells as check_cells
from ._notebooks import without_boundaries as without_boundaries
from ._result import STATUS_KEY as STATUS_KEY
from ._result import Result as Result
from ._sealed import unseal as unseal

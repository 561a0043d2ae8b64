"""Rules on how an answer gets its value: how often it loops, and how much it holds."""

from ..runner import Answer
from ._exercise import Case


def count_steps(answer: Answer, case: Case) -> int:
    """How many lines of the learner's own code run. It grows with whatever the code loops over."""
    return answer.call(case, measure="steps").measured


def memory_advice(answer: Answer, case: Case, most_bytes: int) -> tuple[str, str]:
    """The cause and the figures, if the answer holds more than `most_bytes` at once."""
    if (peak := answer.call(case, measure="peak bytes").measured) <= most_bytes:
        return "", ""
    figures = f"It took {peak / 2**20:.1f} MiB, and the limit is {most_bytes / 2**20:.0f} MiB."
    name, largest = max(case.items(), key=lambda item: getattr(item[1], "nbytes", 0))
    if peak < most_bytes + 2 * largest.nbytes and answer.call(case, measure="holds copy").measured:
        cause = (
            f"It copies much of `{name}`, as picking rows with a mask does, so smaller blocks "
            f"cannot help. A slice copies nothing: take your blocks from `{name}` itself."
        )
    else:
        cause = (
            "Work on fewer rows at a time, keep only one number for each row, and make no copy "
            f"of `{name}`."
        )
    return f"The value is right, but it takes too much memory. {cause}", figures

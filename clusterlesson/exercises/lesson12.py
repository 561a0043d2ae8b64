"""The exercise of lesson 12."""

from ..classroom.checking import Exercise, Mistake

EXERCISES = {
    "doubtful_clusters": Exercise(
        reference={1, 3},
        hints=[
            "Ask two things of each cluster: does it come back in the refits, and could its "
            "description be true of real customers?",
            "A stability below about 0.6 means that the cluster dissolves. And what would "
            "an income of -999 stand for?",
        ],
        mistakes=[
            Mistake(
                "Cluster 1 is one. A cluster can also be stable and still mean nothing: read "
                "what sets each one apart.",
                like={1},
            ),
            Mistake(
                "Cluster 3 is one. Now look for a cluster that does not come back when the rows "
                "are resampled.",
                like={3},
            ),
            Mistake(
                "Cluster 2 is small, but it comes back in the refits and has a plain meaning. "
                "Size alone is no fault.",
                like=2,
            ),
            Mistake(
                "Cluster 0 is stable, and its description makes sense. Look at the others.", like=0
            ),
        ],
    ),
}

"""Every caption, title and label, in English.

An entry is a whole sentence or phrase, or a pair of them: for `n` = 1, and for any other `n`.
A placeholder holds a number, a name or a list, never a piece of a sentence. So where the wording
depends on the metric, each metric has its own entry, whose key ends in the metric's name.
"""

CATALOGUE: dict[str, str | tuple[str, str]] = {
    # The algorithm's four lines
    "algorithm.start": "Pick k starting centroids",
    "algorithm.assign": "Assign points to the nearest",
    "algorithm.update.euclidean": "Move centroids to the mean",
    "algorithm.update.manhattan": "Move centroids to the median",
    "algorithm.update.cosine": "Turn them to the mean direction",
    "algorithm.update_recorded": "Move centroids as recorded",
    "algorithm.repeat": "Repeat until nothing changes",
    "algorithm.repeat_fixed": ("Run {n} iteration in all", "Run {n} iterations in all"),
    # The data
    "data.points": ("{n} point, not yet grouped.", "{n} points, not yet grouped."),
    "data.aim": ("k-means will look for {n} cluster.", "k-means will look for {n} clusters."),
    # The start
    "start.random": (
        "The centroid starts on a point picked at random.",
        "The {n} centroids start on points picked at random.",
    ),
    "start.farthest": (
        "The centroid starts on a point picked at random.",
        "The {n} centroids start far apart, each on the point farthest from those before it.",
    ),
    "start.plus_plus": (
        "The centroid starts on a point picked at random.",
        "The {n} centroids start on points that k-means++ drew, favouring distant ones.",
    ),
    "start.partition.euclidean": (
        "All the points form one group, and the centroid starts at its mean.",
        "The points are dealt at random into {n} groups. Each centroid starts at its group’s mean.",
    ),
    "start.partition.manhattan": (
        "All the points form one group, and the centroid starts at its median.",
        "The points are dealt at random into {n} groups. "
        "Each centroid starts at its group’s median.",
    ),
    "start.partition.cosine": (
        "All the points form one group, and the centroid starts at its mean direction.",
        "The points are dealt at random into {n} groups. "
        "Each centroid starts at its group’s mean direction.",
    ),
    "start.given_positions": (
        "The centroid starts at the given position.",
        "The {n} centroids start at the given positions.",
    ),
    "start.given_directions": (
        "The centroid starts in the given direction.",
        "The {n} centroids start in the given directions.",
    ),
    "start.off_plot": (
        "Centroid {numbers} lies far off the plot, beyond its edge.",
        "Centroids {numbers} lie far off the plot, beyond its edge.",
    ),
    "start.off_plot_many": "{n} centroids lie far off the plot, beyond its edge.",
    "start.best_of": "This is the best of {n} starts.",
    # Centroids that are picked one by one
    "pick.first": "Centroid 1 is a point picked at random.",
    "pick.farthest": "Centroid {centroid} is the point farthest from all the centroids so far.",
    "pick.weights.euclidean": "Each point is then weighted by D², its squared distance from it.",
    "pick.weights.manhattan": "Each point is then weighted by D, its Manhattan distance from it.",
    "pick.weights.cosine": "Each point is then weighted by D, its cosine distance from it.",
    "pick.drawn": "Centroid {centroid} is drawn with odds in proportion to {weight}.",
    "pick.reweighted": "Points near it now lose their weight.",
    # One point, measured
    "measure.plane": "Measure from one point to every centroid.",
    "measure.plane_standardized": "Measure from one point to every centroid (standardized).",
    "measure.columns": "Measure from one point to every centroid, in all {n} columns.",
    "measure.columns_standardized": (
        "Measure from one point to every centroid, in all {n} columns (standardized)."
    ),
    "measure.nearest": "Centroid {centroid} is nearest, at {distance}, so the point joins it.",
    "measure.tied": "The nearest tie at {distance}, so the point joins the first, {centroid}.",
    # The assignment step
    "assign.first": (
        "Every point joins the only centroid.",
        "Every point joins its nearest centroid.",
    ),
    "assign.switched": (
        "{n} point is now nearer another centroid and switches.",
        "{n} points are now nearer another centroid and switch.",
    ),
    "assign.none": "No point switches: each is already with its nearest centroid.",
    "assign.empty": ("Cluster {numbers} has no points.", "Clusters {numbers} have no points."),
    "assign.empty_many": "{n} clusters have no points.",
    # Why a centroid goes where it does
    "gather.lines": "Lines join points to their centroid.",
    "gather.least.euclidean": "The sum of squared distances is least at the mean.",
    "gather.least.manhattan": "The sum of Manhattan distances is least at the median.",
    "gather.least.cosine": "The sum of cosine distances is least at the mean direction.",
    "gather.at_line.euclidean": (
        "The sum of squared distances is least at the mean, at the dashed line."
    ),
    "gather.at_line.manhattan": (
        "The sum of Manhattan distances is least at the median, at the dashed line."
    ),
    "gather.at_line.cosine": (
        "The sum of cosine distances is least at the mean direction, at the dashed line."
    ),
    "gather.at_cross.euclidean": (
        "The sum of squared distances is least at the mean, where the guides cross."
    ),
    "gather.at_cross.manhattan": (
        "The sum of Manhattan distances is least at the median, where the guides cross."
    ),
    "gather.at_cross.cosine": (
        "The sum of cosine distances is least at the mean direction, where the guides cross."
    ),
    # The update step
    "update.all.euclidean": (
        "The centroid moves to the mean of its points.",
        "Each centroid moves to the mean of its points.",
    ),
    "update.all.manhattan": (
        "The centroid moves to the median of its points.",
        "Each centroid moves to the median of its points.",
    ),
    "update.all.cosine": (
        "The centroid moves to the mean direction of its points.",
        "Each centroid moves to the mean direction of its points.",
    ),
    "update.some.euclidean": (
        "{n} centroid moves to the mean of its points.",
        "{n} centroids move to the means of their points.",
    ),
    "update.some.manhattan": (
        "{n} centroid moves to the median of its points.",
        "{n} centroids move to the medians of their points.",
    ),
    "update.some.cosine": (
        "{n} centroid moves to the mean direction of its points.",
        "{n} centroids move to the mean directions of their points.",
    ),
    "update.none.euclidean": (
        "No centroid moves: it is already at the mean of its points.",
        "No centroid moves: each is already at the mean of its points.",
    ),
    "update.none.manhattan": (
        "No centroid moves: it is already at the median of its points.",
        "No centroid moves: each is already at the median of its points.",
    ),
    "update.none.cosine": (
        "No centroid moves: it is already at the mean direction of its points.",
        "No centroid moves: each is already at the mean direction of its points.",
    ),
    "update.recorded": ("{n} centroid moves, as recorded.", "{n} centroids move, as recorded."),
    "update.recorded_none": "No centroid moves.",
    "update.empty": (
        "Cluster {numbers} is empty, so its centroid jumps to the farthest point.",
        "Clusters {numbers} are empty, so their centroids jump to the farthest points.",
    ),
    "update.empty_many": "{n} clusters are empty, so their centroids jump to the farthest points.",
    # The cost
    "cost.starts": "ε starts at {cost}.",
    "cost.stays": "ε stays at {cost}.",
    "cost.falls": "ε falls from {old} to {new}.",
    "cost.rises": "ε rises from {old} to {new}.",
    "cost.final": "The final ε is {cost}.",
    # The quiz
    "question.first_assign": "What happens next? Which centroid will each point join?",
    "question.assign": "What happens next? Will any points switch, and which?",
    "question.update": (
        "What happens next? Where will the centroid go?",
        "What happens next? Where will each centroid go?",
    ),
    # Iterations that are passed over
    "forward.through": "Fast-forward through iterations {first} to {last}.",
    "forward.refilled": ("{n} empty cluster is refilled.", "{n} empty clusters are refilled."),
    # Known classes
    "truth.unseen": "k-means never saw the classes.",
    # The text alternative. `n` is k; a single point has a single cluster.
    "description.run": (
        "Animation of k-means finding {n} cluster in {points} points, plotted as {axes}.",
        "Animation of k-means finding {n} clusters in {points} points, plotted as {axes}.",
    ),
    "description.one_point": (
        "Animation of k-means finding 1 cluster in 1 point, plotted as {axes}."
    ),
    "description.axes": "{y} against {x}",
    "description.cost.euclidean": "The sum of squared distances goes from {first} to {last}.",
    "description.cost.manhattan": "The sum of Manhattan distances goes from {first} to {last}.",
    "description.cost.cosine": "The sum of cosine distances goes from {first} to {last}.",
}

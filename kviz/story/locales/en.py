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
    # The same lines, where there is room for only a word
    "word.pick": "Pick",
    "word.assign": "Assign",
    "word.move": "Move",
    "word.turn": "Turn",
    "word.repeat": "Repeat",
    "word.run": "Run",
    # The data
    "data.points": ("{n} point, not yet grouped.", "{n} points, not yet grouped."),
    "data.aim": ("k-means will look for {n} cluster.", "k-means will look for {n} clusters."),
    "data.bare": ("{n} point, before any clustering.", "{n} points, before any clustering."),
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
    # Why the run stopped
    "stop.converged": (
        "Converged after {n} iteration: no centroid moved.",
        "Converged after {n} iterations: no centroid moved.",
    ),
    "stop.tolerance": (
        "Stopped early after {n} iteration: ε fell by less than {share}.",
        "Stopped early after {n} iterations: ε fell by less than {share}.",
    ),
    "stop.oscillation": (
        "Stopped after {n} iteration: the centroids returned to an earlier state.",
        "Stopped after {n} iterations: the centroids returned to an earlier state.",
    ),
    "stop.limit": (
        "Stopped at the limit of {n} iteration; the run has not converged.",
        "Stopped at the limit of {n} iterations; the run has not converged.",
    ),
    "stop.asked": (
        "Stopped after {n} iteration, as asked; the run has not converged.",
        "Stopped after {n} iterations, as asked; the run has not converged.",
    ),
    "stop.asked_converged": (
        "Stopped after {n} iteration, as asked; it converged in iteration {iteration}.",
        "Stopped after {n} iterations, as asked; it converged in iteration {iteration}.",
    ),
    "stop.recorded": (
        "The given history ends after {n} iteration.",
        "The given history ends after {n} iterations.",
    ),
    "stop.recorded_converged": (
        "The given history ends after {n} iteration; it converged in iteration {iteration}.",
        "The given history ends after {n} iterations; it converged in iteration {iteration}.",
    ),
    # Known classes
    "truth.column": (
        "The column “{column}” holds {n} class.",
        "The column “{column}” holds {n} classes.",
    ),
    "truth.exact": "The clusters match the known classes exactly.",
    "truth.agree": (
        "Pairing classes and clusters one to one, {agreeing} of {known} points agree ({share})."
    ),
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
    # Titles
    "title.run": "k-means, step by step",
    "title.data": "The data",
    "title.start": "Start",
    "title.plus_plus": "Start: k-means++",
    "title.farthest": "Start: farthest first",
    "title.iteration": "Iteration {iteration}",
    "title.converged": "Converged",
    "title.stopped": "Stopped",
    "title.classes": "Known classes",
    "title.truth": "Clusters and classes",
    "title.epsilon": "{symbol} by iteration",
    "title.standardized": "{title} (standardized)",
    "title.results": "The results",
    "title.elbow": "Choosing k",
    "title.k": "k = {k}",
    "title.one_start": "1 start, 1 outcome",
    "title.outcomes": ("{starts} starts, {n} outcome", "{starts} starts, {n} outcomes"),
    "title.some_outcomes": "{starts} starts, {n} outcomes ({shown} shown)",
    "title.picture": "The picture",
    "title.colours": ("{n} colour", "{n} colours"),
    "title.dragging": "Moving a centroid",
    # The parts of a subtitle
    "subtitle.k": "k = {k}",
    "subtitle.standardized": "standardized",
    "subtitle.metric.euclidean": "Euclidean",
    "subtitle.metric.manhattan": "Manhattan",
    "subtitle.metric.cosine": "cosine",
    "subtitle.points": ("{n} point", "{n} points"),
    "subtitle.two_columns": "2 of {n} columns shown",
    "subtitle.pca": "{n} columns on a PCA plane",
    "subtitle.far_centroids": "far centroids are drawn at the edge",
    "subtitle.best_of": ("best of {n} start", "best of {n} starts"),
    "subtitle.pixels": "{width} × {height} pixels",
    # Above a panel
    "heading.assign": "Iteration {iteration}: assign",
    "heading.update": "Iteration {iteration}: update",
    "heading.clusters": "Clusters found",
    "heading.classes": "Known classes: {column}",
    "heading.palette": "Palette",
    "heading.no_palette": "Palette: not yet chosen",
    "heading.pixels": "Pixels in colour space",
    "status.cost": "ε = {cost}",
    "status.converged": "converged after {n}",
    "status.stopped": "stopped after {n}",
    "status.agree": "{agreeing} of {known} agree",
    "legend.more": "+{n} more",
    # Axes
    "symbol.cost": "ε",
    "symbol.root_cost": "√ε",
    "axis.iteration": "Iteration",
    "axis.k": "k",
    "axis.silhouette": "Silhouette",
    "axis.cost.euclidean": "ε, the sum of squared distances",
    "axis.cost.manhattan": "ε, the sum of Manhattan distances",
    "axis.cost.cosine": "ε, the sum of cosine distances",
    "axis.root_cost.euclidean": "√ε, root of the sum of squared distances",
    "axis.root_cost.manhattan": "√ε, root of the sum of Manhattan distances",
    "axis.root_cost.cosine": "√ε, root of the sum of cosine distances",
    "axis.standardized": "{label} (standardized)",
    "axis.stacked": "Points, stacked",
    "axis.component": "PC {number} ({share} of variance)",
    "axis.component_most": "PC {number} (over 99% of variance)",
    "axis.component_least": "PC {number} (under 1% of variance)",
    # The epsilon plot
    "epsilon.flag_stopped": "Stopped at iteration {iteration}",
    "epsilon.flag_settled": "After iteration {iteration}, ε never again falls by {share}",
    "epsilon.unsettled": "The run stopped before ε could be seen to settle within {share}.",
    "epsilon.stays": (
        "Over {n} iteration {symbol} stays at {last}.",
        "Over {n} iterations {symbol} stays at {last}.",
    ),
    "epsilon.goes": (
        "Over {n} iteration {symbol} goes from {first} to {last}.",
        "Over {n} iterations {symbol} goes from {first} to {last}.",
    ),
    # Runs side by side. A run is known by its letter.
    "compare.description": "Runs of k-means side by side: {runs}.",
    "compare.named": "{run}, {name}",
    "compare.in_run": "{value} in {run}",
    "compare.start": (
        "{runs} runs on the same {n} point, each with its starting centroids.",
        "{runs} runs on the same {n} points, each with its starting centroids.",
    ),
    "compare.ask_cost": "What happens next? Which run will end with the lowest ε?",
    "compare.ask_clusters": "What happens next? Which run will find the better clusters?",
    "compare.assign_first": "Assign: every point joins its nearest centroid.",
    "compare.assign_none": "Assign: no point switches.",
    "compare.assign": "Assign: points switch to a nearer centroid, {switches}.",
    "compare.update.move": "Update: centroids move to their points’ centres.",
    "compare.update.still": "Update: centroids stay at their points’ centres.",
    "compare.update.refill": "Update: centroids move, and refill the empty clusters.",
    "compare.update.recorded": "Update: centroids move as recorded.",
    "compare.update.recorded_still": "Update: centroids stay put.",
    "compare.incomparable": "The runs measure ε in different ways, so compare clusters, not costs.",
    "compare.tied": "Every run ends with ε = {cost}. Iterations taken: {iterations}.",
    "compare.lowest": (
        "{runs} ends with the lowest ε, {cost}, against {others}.",
        "{runs} end with the lowest ε, {cost}, against {others}.",
    ),
    "compare.more_clusters": "More clusters nearly always lower ε.",
    "compare.truth": (
        "Pairing the known classes with clusters one to one, the points agree: {shares}."
    ),
    # An update that differs from run to run: `motions` lists some of the entries below it.
    "compare.update_varies": "Update: centroids {motions}.",
    "compare.motion.move": "move to their points’ centres in {runs}",
    "compare.motion.still": "stay at their points’ centres in {runs}",
    "compare.motion.refill": "move, and refill the empty clusters in {runs}",
    "compare.motion.recorded": "move as recorded in {runs}",
    "compare.motion.recorded_still": "stay put in {runs}",
    # What sets a run apart, in its name
    "trait.random": "random start",
    "trait.farthest": "farthest first",
    "trait.partition": "random partition",
    "trait.given": "given start",
    "trait.recorded": "recorded elsewhere",
    "trait.metric.euclidean": "Euclidean",
    "trait.metric.manhattan": "Manhattan",
    "trait.metric.cosine": "Cosine",
    "trait.raw": "raw",
    "trait.seed": "seed {seed}",
    # Choosing k
    "elbow.description": "The best k-means clustering for each k beside its cost.",
    "elbow.lowest": (
        "With {n} cluster, the lowest ε found is {cost}.",
        "With {n} clusters, the lowest ε found is {cost}.",
    ),
    "elbow.falls": "With {n} clusters, ε falls by {share}, from {old} to {new}.",
    "elbow.none": "There is no clear elbow.",
    "elbow.suggests": "The elbow suggests k = {k}.",
    "elbow.silhouette": "The silhouette is highest at k = {k}.",
    "elbow.sampled": "The silhouette is highest at k = {k}, in a sample of {n} points.",
    "elbow.flag": "Elbow at k = {k}",
    "elbow.flag_silhouette": "Highest at k = {k}",
    # Many starts
    "restarts.best": ("{n} start ({share}). Seed {seeds}", "{n} starts ({share}). Seeds {seeds}"),
    "restarts.worse": (
        "{n} start ({share}), {gap} above the best. Seed {seeds}",
        "{n} starts ({share}), {gap} above the best. Seeds {seeds}",
    ),
    "restarts.note_best": "best",
    "restarts.note_frequent": "most frequent",
    "restarts.note_unconverged": "not converged",
    # A picture in k colours
    "quantize.description": (
        "k-means reduces a picture to {n} colour.",
        "k-means reduces a picture to {n} colours.",
    ),
    "quantize.original": (
        "Each pixel is a point in RGB space. k-means will choose {n} colour.",
        "Each pixel is a point in RGB space. k-means will choose {n} colours.",
    ),
    "quantize.start": (
        "The palette starts with {n} colour, and each pixel takes the nearest.",
        "The palette starts with {n} colours, and each pixel takes the nearest.",
    ),
    "quantize.update": "Each colour moves to the mean of its pixels.",
    "quantize.forward": "Fast-forward to iteration {last}.",
    "quantize.settled": (
        "The palette has settled after {n} iteration.",
        "The palette has settled after {n} iterations.",
    ),
    "quantize.error": "The root mean square error is {error}.",
    "quantize.error_stays": "The root mean square error stays at {error}.",
    "quantize.error_falls": "The root mean square error falls from {old} to {new}.",
    # The player and the playground
    "player.thinned": "Showing {shown} of {n} points. All figures are for the whole run.",
    "playground.dragging": "With the centroids here, ε is {cost}. Let go to run.",
    "playground.description": ("A plot of {n} point.", "A plot of {n} points."),
}

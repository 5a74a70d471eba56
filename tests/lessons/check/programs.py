"""Generated data, and right and wrong k-means programs on it. They share no code with kviz."""

import warnings
from dataclasses import dataclass, field

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

IRIS = load_iris().data
MOST_ITERATIONS = 60


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def make_points(rng):
    kind = pick(rng, "worksheet", "integers", "iris", "blobs", "far", "mixed scales", "wide", "1-D")
    n, d = pick(rng, 12, 30, 100, 300, 1000, 3000), pick(rng, 2, 2, 3)
    if kind == "iris":
        return kind, IRIS
    if kind == "worksheet":
        return kind, rng.integers(1, 11, (rng.integers(4, 13), 2)).astype(float)
    if kind == "integers":
        return kind, rng.integers(1, pick(rng, 6, 11, 101), (n, d)).astype(float)
    d = {"wide": pick(rng, 8, 20, 50), "1-D": 1}.get(kind, d)
    n = min(n, 300) if kind == "wide" else n
    points = rng.normal(size=(n, d)) + rng.normal(0, 2, (4, d))[rng.integers(4, size=n)]
    if kind == "far":
        scale, offset = pick(rng, (0.02, [40.7, -74, 12]), (1, [1e3] * 3), (500, [5e5, 4e6, 0]))
        points = points * scale + offset[:d]
    elif kind == "mixed scales":
        points = points * [5, 6000, 0.1][:d] + [40, 5e4, 1][:d]
    return kind, points


@dataclass
class Program:
    metric: str = "euclidean"
    mistake: str | None = None
    dtype: type = np.float64
    sums: str = "mean"
    expanded: bool = False  # |x|² − 2xc + |c|²
    ties: str = "first"
    empty: str = "stay"
    rounding: str | None = None  # as a format: ".2f" or ".4g"
    by_hand: bool = False  # it goes on from the rounded centroids
    renumbered: bool = False
    ddof: int | None = None  # if it standardizes
    library: bool = False
    start: str = "points"
    repeats_the_end: bool = True
    # For the mistakes that concern one point: (iteration, index) of each that is not put nearest.
    misplaced: list = field(default_factory=list, repr=False)

    def written(self, centroids):
        if self.rounding is None:
            return centroids.astype(float)
        if self.rounding == "repr":
            return np.vectorize(lambda v: float(str(self.dtype(v))))(centroids)
        return np.vectorize(lambda v: float(format(float(v), self.rounding)))(centroids)


def make_program(rng, kind, points, wrong):
    metrics = ["euclidean"] * 4 + ["manhattan"] + ["cosine"] * (points.shape[1] > 1)
    program = Program(pick(rng, *metrics), repeats_the_end=rng.random() < 0.7)
    program.start = pick(rng, "points", "points", "points", "uniform", "partition")
    program.rounding = pick(rng, None, None, None, ".1f", ".2f", ".2f", ".3f", ".4f", ".4g", ".6g")
    program.by_hand = program.rounding is not None and rng.random() < 0.3
    if kind != "worksheet" and rng.random() < 0.25:
        program.dtype = np.float32
        program.rounding = program.rounding or pick(rng, None, "repr")
    program.sums = pick(rng, "mean", "loop", "pairwise", "product")
    program.ties = pick(rng, "first", "first", "first", "last", "random")
    program.empty = pick(rng, "stay", "stay", "farthest", "random")
    program.renumbered = rng.random() < 0.15
    if program.metric != "cosine" and points.std(axis=0).all() and rng.random() < 0.15:
        program.ddof = pick(rng, 0, 1)
    if wrong:
        names = list(MISTAKES) if program.metric == "euclidean" else OF_ANY_METRIC
        right = NO_MISTAKE[program.metric]
        program.mistake = pick(rng, *(name for name in names if name not in right))
    elif program.metric == "euclidean":
        program.expanded, program.library = rng.random() < 0.25, rng.random() < 0.15
    return program


# Each mistake, and words of the causes that are true of it. kviz does not know most later ones.
MISTAKES = {
    "manhattan distance": ["by Manhattan distance"],
    "euclidean distance": ["by Euclidean distance"],
    "cosine distance": ["by Cosine distance"],
    "median": ["takes the median"],
    "mean": ["takes the mean in"],
    "manhattan throughout": ["manhattan metric", "by Manhattan distance", "takes the median"],
    "cosine throughout": ["cosine metric", "by Cosine distance"],
    "farthest": ["farthest"],
    "first column": ["only the column"],
    "chebyshev": ["largest difference"],
    "signed differences": ["so they cancel"],
    "standardized distances": ["between standardized"],
    "other units": ["is of standardized", "data's own units"],
    "not divided": ["not divided"],
    "divided by n": ["all points"],
    "divided by k": ["divided by k"],
    "count + 1": ["one off"],
    "count - 1": ["one off"],
    "old centroid": ["old centroid"],
    "integer array": ["cut off"],
    "reversed columns": ["opposite order"],
    "nearest member": ["on a data point"],
    "first row left out": ["row 1 is left out"],
    "last row left out": ["left out"],
    "one point misplaced": [],
    "no update": ["did not move"],
    "every other iteration": ["missing"],
    "empty to the origin": ["empty cluster"],
    "stops early": ["before it converged"],
    "online": ["after each point"],
    "online, counting on": ["after each point"],
    "stale labels": ["first iteration only", "stopped after 1 iteration, before it converged"],
    "dot product": ["dot product"],
    "last centroid unused": ["last centroid"],
    "minkowski 3": [],
    "smallest difference": [],
    "weighted columns": [],
    "second nearest": [],
    "trimmed mean": [],
    "every other point": [],
    "one centroid frozen": [],
    "half a step": [],
    "midrange": [],
    "weighted mean": [],
    "sums not reset": ["never cleared"],
    "online, fixed rate": [],
    "one slip": [],
}
NO_MISTAKE = {
    "euclidean": ("euclidean distance", "mean"),
    "manhattan": ("manhattan distance", "median"),
    "cosine": (),
}
OF_ANY_METRIC = [
    *("manhattan distance", "euclidean distance", "median", "mean", "farthest", "no update"),
    *("every other iteration", "stops early", "half a step", "stale labels", "one slip"),
]


def unit(vectors):
    return vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))


def distances(name, points, centroids, expanded=False):
    gaps = points[:, None] - centroids
    if name == "euclidean" and expanded:
        return (points**2).sum(1)[:, None] - 2 * points @ centroids.T + (centroids**2).sum(1)
    return {
        "euclidean": lambda: (gaps**2).sum(2),
        "manhattan": lambda: abs(gaps).sum(2),
        "cosine": lambda: 1 - unit(points) @ unit(centroids).T,
        "first column": lambda: abs(gaps[..., 0]),
        "chebyshev": lambda: abs(gaps).max(2),
        "signed differences": lambda: gaps.sum(2) ** 2,
        "standardized distances": lambda: ((gaps / (points.std(0) + 1e-30)) ** 2).sum(2),
        "minkowski 3": lambda: (abs(gaps) ** 3).sum(2),
        "smallest difference": lambda: abs(gaps).min(2),
        "weighted columns": lambda: (gaps**2 * np.arange(1, gaps.shape[2] + 1)).sum(2),
        "dot product": lambda: -points @ centroids.T,
    }.get(name, lambda: None)()


def centre(metric, members, sums="mean"):
    if metric == "manhattan":
        return np.median(members, axis=0)
    members = unit(members) if metric == "cosine" else members
    mean = {
        "mean": lambda: members.mean(axis=0),
        "loop": lambda: members.cumsum(axis=0)[-1] / np.array([len(members)]),
        "pairwise": lambda: np.array([column.copy().mean() for column in members.T]),
        "product": lambda: np.ones(len(members), members.dtype) @ members / len(members),
    }[sums]()
    return unit(mean) if metric == "cosine" and sums != "mean" else mean


def assign(program, points, centroids, rng):
    mistake = (program.mistake or "").removesuffix(" distance").removesuffix(" throughout")
    table = distances(mistake, points, centroids)
    if table is None:
        table = distances(program.metric, points, centroids, program.expanded)
    if mistake == "farthest":
        table = -table
    if mistake == "last centroid unused":
        table = table[:, :-1]
    if mistake == "second nearest":
        table = np.where(table == table.min(axis=1, keepdims=True), np.inf, table)
    best = table == table.min(axis=1, keepdims=True)
    rank = {"first": -np.arange(best.shape[1]), "last": np.arange(best.shape[1])}
    return np.where(best, rank.get(program.ties, rng.random(best.shape)), -np.inf).argmax(axis=1)


def update(program, members, old, n, k):
    mistake, total, size = program.mistake or "", members.sum(axis=0), len(members)
    metric = mistake.removesuffix(" throughout") if "throughout" in mistake else program.metric
    right = centre(metric, members, program.sums)
    return {
        "median": lambda: np.median(members, axis=0),
        "mean": lambda: members.mean(axis=0),
        "not divided": lambda: total,
        "divided by n": lambda: total / n,
        "divided by k": lambda: total / k,
        "count + 1": lambda: total / (size + 1),
        "count - 1": lambda: total / max(size - 1, 1),
        "old centroid": lambda: (total + old) / (size + 1),
        "integer array": lambda: np.trunc(right),
        "reversed columns": lambda: right[::-1],
        "nearest member": lambda: members[((members - right) ** 2).sum(1).argmin()],
        "no update": lambda: old,
        "half a step": lambda: (right + old) / 2,
        "trimmed mean": lambda: np.sort(members, 0)[size // 10 : size - size // 10].mean(0),
        "every other point": lambda: members[::2].mean(0),
        "midrange": lambda: (members.min(0) + members.max(0)) / 2,
        "weighted mean": lambda: np.average(members, 0, np.arange(1, size + 1)),
    }.get(mistake, lambda: right)()


def online(program, points, centroids, memory):
    centroids = centroids.copy()
    counts = np.zeros(len(centroids))
    if program.mistake == "online, counting on":
        counts = memory.setdefault("counts", counts + 1)
    for point in points:
        j = ((centroids - point) ** 2).sum(1).argmin()
        counts[j] += 1
        rate = 0.1 if program.mistake == "online, fixed rate" else 1 / counts[j]
        centroids[j] += rate * (point - centroids[j])
    return centroids


def iterate(program, points, centroids, rng, memory):
    (n, _), k, mistake = points.shape, len(centroids), program.mistake or ""
    iteration = memory["iteration"] = memory.get("iteration", 0) + 1
    if program.library:
        return KMeans(k, init=centroids, n_init=1, max_iter=1, tol=0).fit(points).cluster_centers_
    if mistake.startswith("online"):
        return online(program, points, centroids, memory)
    labels = assign(program, points, centroids, rng)
    if mistake == "stale labels":
        labels = memory.setdefault("labels", labels)
    elif mistake == "one point misplaced" and iteration == 1:
        point = rng.integers(n)
        labels[point] = (labels[point] + 1) % k
    elif mistake.endswith("row left out"):
        labels[0 if mistake.startswith("first") else -1] = -1
    table = distances(program.metric, points, centroids)
    astray = (table[np.arange(n), labels] > table.min(axis=1)) & (labels >= 0)
    program.misplaced += np.flatnonzero(astray).tolist()
    new = centroids.copy()
    for j in range(k):
        members = points[labels == j]
        if mistake == "sums not reset":
            members = memory[j] = np.vstack([memory.get(j, members[:0]), members])
        if len(members):
            new[j] = update(program, members, centroids[j], n, k)
        elif mistake == "empty to the origin":
            new[j] = 0
        elif program.empty == "farthest":
            new[j] = points[table.min(axis=1).argmax()]
        elif program.empty == "random":
            new[j] = points[rng.integers(n)]
    if mistake == "one centroid frozen":
        new[-1] = centroids[-1]
    if mistake == "one slip" and iteration == 1:
        new[rng.integers(k), 0] += points[:, 0].std() * pick(rng, 0.02, 0.1, 0.5)
    return new


def make_start(rng, program, points):
    distinct = np.unique(points, axis=0)
    k = min(pick(rng, 2, 3, 3, 4, 6), max(2, len(distinct) // 3))
    if program.mistake == "empty to the origin":
        return np.vstack(
            [rng.permutation(distinct)[: k - 1], points.max(0) + 2 * np.ptp(points, 0)]
        )
    if program.start == "uniform":
        return rng.uniform(points.min(axis=0), points.max(axis=0), (k, points.shape[1]))
    if program.start == "partition":
        deal = rng.permutation(len(points)) % k
        return np.array([points[deal == j].mean(axis=0) for j in range(k)])
    return rng.permutation(distinct)[:k]


@dataclass
class Case:
    kind: str
    program: Program
    points: np.ndarray  # as they are handed to check
    scaled: np.ndarray  # as a right program would cluster them
    start: np.ndarray  # likewise, before any rounding
    history: np.ndarray
    options: dict


def make_case(seed, wrong):
    rng = np.random.default_rng([seed, wrong])
    kind, points = make_points(rng)
    program = make_program(rng, kind, points, wrong)
    start = make_start(rng, program, points)
    options = {"metric": program.metric, "standardize": program.ddof is not None}
    if rng.random() < 0.3 and program.mistake != "other units":
        options["init"] = start

    def scale(values, ddof, dtype=np.float64):
        own, values = points.astype(dtype), values.astype(dtype)
        return values if ddof is None else (values - own.mean(0)) / own.std(0, ddof=ddof)

    ddof = program.ddof
    if program.mistake == "other units":
        ddof = 0 if ddof is None else None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        own = (scale(values, ddof, program.dtype) for values in (points, start))
        history, options["partial"] = run(program, *own, rng)
    return Case(
        kind, program, points, *(scale(v, program.ddof) for v in (points, start)), history, options
    )


def run(program, points, centroids, rng):
    """The written history, and whether a limit on the iterations ended it."""
    states, memory, converged = [centroids], {}, False
    limit = 8 if (program.mistake or "").startswith("online") else MOST_ITERATIONS
    while not converged and len(states) <= limit and abs(states[-1]).max() < 1e15:
        new = iterate(program, points, states[-1], rng, memory)
        if program.by_hand:
            new = program.written(new).astype(program.dtype)
        converged = np.array_equal(new, states[-1])
        states.append(new)
    if converged and not program.repeats_the_end and len(states) > 2:
        states.pop()
    if program.mistake == "stops early":
        states, converged = states[: max(2, len(states) // 2)], True
    elif program.mistake == "every other iteration":
        states = states[:-1:2] + states[-1:]
    if program.renumbered:
        states = [rng.permutation(state) for state in states]
    return program.written(np.array(states)), not converged

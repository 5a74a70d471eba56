"""How often check is right about generated programs.

python -m tests.lessons.check.grading FIRST_SEED CASES
"""

import itertools
import re
import sys
import warnings
from collections import Counter

import numpy as np

import kviz
from tests.lessons.check.programs import MISTAKES, centre, distances, make_case, unit

MOST_WAYS, MOST_UPDATES = 256, 10_000


def is_written_by_a_right_program(case):
    """By brute force: from any start written the same, with ties either way, also by hand."""
    program, history, n = case.program, case.history, len(case.points)
    budget = iter(range(MOST_UPDATES))
    factors = [1] if program.ddof is None else [1, (1 - 1 / n) ** (0.5 - program.ddof)]
    return any(
        _writes(case, case.scaled * factor, start, history[1:], by_hand, budget)
        for start in _starts(case)
        for factor in factors
        for start in [start * factor, start][: len(factors)]
        for by_hand in (False, True)
    )


def _starts(case):
    """The true start; and unless that was given, others that are written as it is."""
    yield case.start
    if "init" not in case.options:
        written = case.history[0]
        yield written
        if case.program.rounding not in (None, "repr"):
            shifts = np.random.default_rng(0).uniform(-1, 1, (MOST_WAYS, *written.shape))
            half = _half_unit(case.program, written) + 0 * written
            yield from written + shifts * half
            there = (abs(case.scaled - place) <= room for place, room in zip(written, half))
            picks = itertools.product(*(case.scaled[near.all(axis=1)] for near in there))
            yield from map(np.array, itertools.islice(picks, MOST_WAYS))


def _half_unit(program, written):
    power = np.floor(np.log10(abs(written) + 1e-300)) + 1 if "g" in program.rounding else 0
    return 0.5 * 10.0 ** (power - int(program.rounding[1]))


def _writes(case, points, centroids, rest, by_hand, budget):
    metric, k = case.program.metric, len(centroids)
    if not len(rest):
        return True
    table = distances(metric, points, centroids)
    nearest = table <= table.min(axis=1, keepdims=True) * (1 + 1e-6) + 1e-12
    tied = np.flatnonzero(nearest.sum(axis=1) > 1)
    options = [np.flatnonzero(row) for row in nearest[tied]]
    last = [choices[-1] for choices in options]
    ways, seen = [*itertools.islice(itertools.product(*options), MOST_WAYS), last], set()
    if len(ways) > MOST_WAYS:
        draws = np.random.default_rng(0).random((MOST_WAYS, len(tied), k))
        ways += list((draws * nearest[tied]).argmax(axis=2))
    for way, _ in zip(ways, budget):
        labels = nearest.argmax(axis=1)
        labels[tied] = way
        filled = [centre(metric, points[labels == j]) for j in range(k) if (labels == j).any()]
        if np.array(filled).tobytes() in seen:
            continue
        seen.add(np.array(filled).tobytes())
        rows = []
        for place in filled:
            same = [j for j in range(k) if j not in rows and _is_written(case, place, rest[0][j])]
            rows += same[:1]
        if len(rows) == len(filled):
            new = rest[0].copy()  # an empty cluster goes where it is written
            if not by_hand:
                new[rows] = filled
            at_origin = any(j not in rows and not new[j].any() for j in range(k))
            if at_origin and case.program.written(points).any(axis=1).all():
                continue
            if _writes(case, points, new, rest[1:], by_hand, budget):
                return True
    return False


def _is_written(case, place, written):
    program = case.program
    places = place[None]
    if program.metric == "cosine":  # a direction may be written at any length
        places = unit(place) * np.linalg.norm(written) * np.linspace(0.9, 1.1, 201)[:, None]
    half = 0
    if program.rounding not in (None, "repr"):
        half = _half_unit(program, written)
        if program.metric == "cosine":
            edges = (written + half * np.array([[-1], [1]])) / (unit(place) + 1e-300)
            places = unit(place) * edges.reshape(-1, 1)
    noise = abs(case.scaled).max(axis=0) * (1e-6 if program.dtype is np.float32 else 1e-8)
    if program.metric == "cosine":
        noise = np.linalg.norm(written) * (1e-6 if program.dtype is np.float32 else 1e-8)
    return (abs(places - written) <= half + noise).all(axis=1).any()


def is_true(cause, program):
    if row := re.search(r"row ([\d,]+) is put in", cause):
        return set(program.misplaced) == {int(row[1].replace(",", "")) - 1}
    return any(words in cause for words in MISTAKES[program.mistake])


def outcome(case):
    """The verdict's status, with more on a wrong program's; and the verdict."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            verdict = kviz.check(case.points, case.history, **case.options)
    except kviz.KvizError as error:
        return "refused", error
    if case.program.mistake is None or verdict.status == "undecided":
        return verdict.status, verdict
    if verdict:
        with np.errstate(all="ignore"):
            alike = is_written_by_a_right_program(case)
        return "follows, written as a right one" if alike else "follows", verdict
    if verdict.mistake is None:
        return "departs, no cause", verdict
    return (
        f"departs, {'true' if is_true(verdict.mistake, case.program) else 'false'} cause",
        verdict,
    )


def main(first, cases):
    for wrong in (False, True):
        totals = Counter()
        for seed in range(first, first + cases):
            case = make_case(seed, wrong)
            found, _ = outcome(case)
            totals[found] += 1
            if found in (("follows", "departs, false cause") if wrong else ("departs",)):
                print(f"  seed {seed}: {found}: {case.kind}, {case.program}", file=sys.stderr)
        print(f"{cases:,} {'wrong' if wrong else 'right'} programs")
        for found, total in totals.most_common():
            print(f"  {found}: {total:,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

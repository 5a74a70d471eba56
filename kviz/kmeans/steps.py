"""A trace seen as a list of steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, overload

from kviz.kmeans.arrays import Floats, Labels

if TYPE_CHECKING:
    from kviz.kmeans.trace import Trace


@dataclass(frozen=True, eq=False)
class Step:
    """The state once a step is done."""

    kind: Literal["start", "assign", "update"]
    iteration: int  # from 1; the start is 0
    centroids: Floats
    labels: Labels | None  # None at the start, unless the points were dealt
    epsilon: float | None  # None at the start
    switched: int  # 0 except in an assign step


class Steps(Sequence[Step]):
    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def __len__(self) -> int:
        return 2 * self._trace.n_iter + 1

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        trace, position = self._trace, range(len(self))[index]
        if position == 0:
            return Step("start", 0, trace.centroids[0], trace.start_labels, None, 0)
        i, updated = divmod(position - 1, 2)
        centroids, labels = trace.centroids[i + updated], trace.labels[i]
        if updated:
            return Step("update", i + 1, centroids, labels, float(trace.epsilon[i]), 0)
        cost, switched = float(trace.assign_epsilon[i]), int(trace.switched[i])
        return Step("assign", i + 1, centroids, labels, cost, switched)

    def __repr__(self) -> str:
        return f"<{len(self)} steps>"

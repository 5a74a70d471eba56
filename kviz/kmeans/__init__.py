"""Metrics, starts and the Lloyd loop, which turn a Dataset into a Trace; and the trace's files."""

from kviz.kmeans.files import TRACE_SUFFIXES, load
from kviz.kmeans.limits import MAX_K
from kviz.kmeans.lloyd import EmptyCluster
from kviz.kmeans.metrics import METRICS, Metric
from kviz.kmeans.plan import Plan, run
from kviz.kmeans.space import Space
from kviz.kmeans.starts import STARTS
from kviz.kmeans.steps import Step
from kviz.kmeans.summary import Table, cluster_table, iteration_table, stop_sentence, truth_table
from kviz.kmeans.trace import Trace

__all__ = [
    "MAX_K",
    "METRICS",
    "STARTS",
    "TRACE_SUFFIXES",
    "EmptyCluster",
    "Metric",
    "Plan",
    "Space",
    "Step",
    "Table",
    "Trace",
    "cluster_table",
    "iteration_table",
    "load",
    "run",
    "stop_sentence",
    "truth_table",
]

"""The methods of clustering, with their options, starts and stops: a Dataset becomes a Trace."""

from kviz.methods.options import RunOptions
from kviz.methods.plan import METHODS, Plan, run
from kviz.methods.space import Space
from kviz.methods.starts import STARTS

__all__ = ["METHODS", "STARTS", "Plan", "RunOptions", "Space", "run"]

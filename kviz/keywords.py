"""Refusing a keyword that a function does not take, and naming the one that was meant."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from difflib import get_close_matches

from kviz.errors import KvizError
from kviz.words import listing

# What scikit-learn, SciPy, R, pandas and matplotlib call them.
_SYNONYMS = {
    "k": ("n_clusters", "num_clusters", "clusters", "centers", "centres", "n_colors", "n"),
    "ks": ("k", "n_clusters", "k_range", "max_k"),
    "seed": ("random_state", "rng", "random_seed"),
    "n_init": ("nstart", "restarts", "replicates"),
    "runs": ("n_init", "nstart"),
    "max_iter": ("iter_max", "iter"),
    "iterations": ("n_iter", "steps"),
    "init": ("minit", "start", "centroids"),
    "tol": ("tolerance", "thresh"),
    "metric": ("distance",),
    "standardize": ("scale", "normalize", "normalise", "whiten"),
    "columns": ("usecols", "features"),
    "truth": ("labels", "y", "target"),
    "delimiter": ("sep",),
    "sheet": ("sheet_name",),
    "skip": ("skiprows",),
    "missing": ("na_values",),
    "size": ("figsize", "width", "height"),
    "colors": ("palette", "cmap"),
    "force": ("overwrite",),
}


def keywords_of(*functions: Callable[..., object]) -> list[str]:
    """The names of their parameters that have a default."""
    signatures = (inspect.signature(function).parameters.values() for function in functions)
    return [p.name for parameters in signatures for p in parameters if p.default is not p.empty]


def check_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(dict.fromkeys(known))
    for name in given:
        if name in known:
            continue
        meant = [word for word in known if name in _SYNONYMS.get(word, ())]
        meant += get_close_matches(name.lower(), known, n=1, cutoff=0.75)
        hint = f"Did you mean '{meant[0]}'?" if meant else f"Choose {listing(known, 'or')}."
        raise KvizError(f"Unknown option {name!r}.", hint)

"""A local server and its page, where points and centroids are moved by hand and Python reruns."""

from kviz.playground.server import serve

__all__ = ["serve"]

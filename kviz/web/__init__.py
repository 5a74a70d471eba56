"""A storyboard as an interactive player: one HTML file, or the output of a notebook cell."""

from kviz.web.notebook import Replay
from kviz.web.page import html_page

__all__ = ["Replay", "html_page"]

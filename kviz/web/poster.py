"""The picture that stands for the player where scripts do not run."""

from __future__ import annotations

import base64
import io
from html import escape

from kviz.render.compose import Composer
from kviz.render.raster import Painter
from kviz.story.scene import Storyboard


def poster(story: Storyboard) -> str:
    """The poster scene as a PNG in base64."""
    file = io.BytesIO()
    Painter().paint(Composer(story.style).page(story.poster)).image().save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def poster_tag(story: Storyboard, png: str) -> str:
    alt = escape(story.description)
    return f'<img src="data:image/png;base64,{png}" alt="{alt}" style="max-width:100%">'

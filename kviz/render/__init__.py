"""Storyboard -> pages of marks -> pixels or vectors -> files."""

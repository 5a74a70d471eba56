"""Trace -> Storyboard: what is shown, and when."""

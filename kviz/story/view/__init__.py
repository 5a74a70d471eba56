"""Data as it lies on the plane of the picture."""

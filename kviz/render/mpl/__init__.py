"""The matplotlib painter: marks become artists, for SVG, PDF and users' Axes."""

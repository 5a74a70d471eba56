"""The fast painter: marks become palette indices."""

"""A trace becomes scenes and sentences."""

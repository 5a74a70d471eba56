"""Lloyd's algorithm, tuned for speed, with exactly the result of the textbook's loop."""

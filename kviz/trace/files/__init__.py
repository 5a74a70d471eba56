"""A trace as .npz, .json or .csv. docs/trace-format.md describes them."""

"""Running k-means programs beside a history, within what rounding and arithmetic may change.

`precision` measures those errors, and a `checkpoint` compares centres within them. `programs` make
one iteration from an `assignment` and its `ties`, and `replay` runs one through a whole history.
"""

"""From a Table to a Dataset: which columns are clustered on, and which are known classes."""

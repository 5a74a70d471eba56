"""One reader for each kind of source. Each gives a Table, with all of its columns."""

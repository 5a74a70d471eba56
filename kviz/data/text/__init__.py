"""From lines or cells to a Table: split them, find the table, and read its numbers."""

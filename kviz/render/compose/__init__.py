"""A scene is laid out as a page of marks."""

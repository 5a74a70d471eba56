"""Painted pages become files."""

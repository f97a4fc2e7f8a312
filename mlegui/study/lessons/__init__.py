"""Lessons: scenes in a row, each with a few sentences."""

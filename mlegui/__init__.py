"""Explore estimators without writing code."""

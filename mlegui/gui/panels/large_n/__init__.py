"""The panels of the Large n view."""

"""The panels of the Sampling view."""

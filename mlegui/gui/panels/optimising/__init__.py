"""The panels of the Optimisers view."""

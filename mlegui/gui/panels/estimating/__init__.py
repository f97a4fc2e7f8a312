"""The panels of the Likelihood view: a file for each topic."""

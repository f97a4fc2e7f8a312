"""What the Likelihood view asks for: a file for each topic."""

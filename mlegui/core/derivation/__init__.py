"""A model worked by hand: exact algebra on its density, checked against the numeric core."""

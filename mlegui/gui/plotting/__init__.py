"""Plots as lists of marks: a panel says what to show, and a `Plot` frames and paints it."""

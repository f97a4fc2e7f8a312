"""Watching the optimisers: races, single steps, basins, mixtures and convexity."""

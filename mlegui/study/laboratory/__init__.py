"""The sampling laboratory: what estimators and intervals do over many samples."""

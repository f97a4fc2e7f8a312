"""Scenes as files: versioned, readable TOML that holds everything, data included."""

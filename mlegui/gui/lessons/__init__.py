"""Playing lessons, choosing them and writing them. Nothing here is imported until wanted."""

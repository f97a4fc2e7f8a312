"""The worked solution that the Derivation view shows."""

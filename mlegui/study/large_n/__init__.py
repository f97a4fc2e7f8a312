"""The requests, settings and wording of the Large n view."""

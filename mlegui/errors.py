"""The one exception whose message is written for the user."""


class Refusal(Exception):
    """The input cannot be used, or the thing asked for does not exist. The message says why."""

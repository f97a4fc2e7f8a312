"""One file for each panel: the requests that it needs, and how it draws their results."""

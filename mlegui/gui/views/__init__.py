"""One file for each tab: its panels, and its own row of options."""

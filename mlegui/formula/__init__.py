"""The formula language: text to a checked tree, and a tree to numbers, derivatives or LaTeX."""

"""Figures, tables and numbers, out of the window. Imported when first needed."""

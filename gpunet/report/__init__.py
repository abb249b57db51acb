"""Figures, text, the HTML page and files for other programs, all made from plain tables."""

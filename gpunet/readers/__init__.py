"""Reads files and Python objects. Each format has its own file, and all end in one validated table."""

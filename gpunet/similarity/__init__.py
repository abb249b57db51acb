"""Cosine similarity of citation patterns, and communities of similar pairs."""

"""Partitions of each network of a batch."""

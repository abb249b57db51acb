"""Draws batches of bootstrap networks on a backend's device."""

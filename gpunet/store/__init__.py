"""Results and finished resamples on disk. The format is described in docs/results.md."""

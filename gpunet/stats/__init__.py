"""Statistics as plain functions of arrays. They know nothing of backends, files or the command line."""

"""The command line. It imports the heavy packages only once a command runs."""

"""The command line. It imports with the standard library alone."""

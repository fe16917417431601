"""One module for each model format: what its files say of themselves, read with the standard library alone."""

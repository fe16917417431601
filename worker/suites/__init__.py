"""Running a person's own test suite in a worker."""

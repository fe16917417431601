"""Shapes and scenery, so that a witness's own file holds only its point."""

"""Using an add-on as a person would, with no window: drawing it, firing its callbacks and pressing its buttons."""

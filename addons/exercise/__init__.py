"""The runner's end of exercising an add-on: what to try, keeping the workers at it, and the verdict."""

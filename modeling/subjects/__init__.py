"""The models that each serve one witness. What a second witness needs moves up into `modeling`."""

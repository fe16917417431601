"""Assets: reading models, auditing them, and preparing them for a game engine."""

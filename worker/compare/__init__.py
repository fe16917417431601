"""Reading all that a case left behind, and telling where two such readings differ."""

"""`witness mcp`: Witness as tools for a coding assistant. It needs the `mcp` extra, and is not in the zip."""

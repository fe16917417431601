"""One search for the sidebar, `witness api`, the site and the MCP server. It needs no `bpy`."""

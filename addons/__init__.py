"""Add-ons: their source, and checking, verifying and surveying them. Each of those gives a report."""

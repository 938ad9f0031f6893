"""A served table as a terminal follows it."""

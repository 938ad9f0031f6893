"""A served table as its clients see it. docs/protocol.md defines what they exchange."""

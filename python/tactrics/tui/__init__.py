"""The game in the terminal. Its interface is the command `tactrics`; nothing here is public."""

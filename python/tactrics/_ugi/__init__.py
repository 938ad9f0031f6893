"""The Universal Game Interface: a turn as one of its moves, and another program as a bot."""

"""The letters and names by which people know the parts of the game."""

SEATS = "ABCDEF"
TOWERS = "abcdefghijklmnopqrs"
VARIANTS = ("crossing", "advanced")

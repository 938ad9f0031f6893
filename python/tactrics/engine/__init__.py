"""The search as a program that others drive, over the Universal Game Interface."""

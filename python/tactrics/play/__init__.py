"""A game in hand: seats, a draft turn, offers, clocks and autosave. It has no screen or socket."""

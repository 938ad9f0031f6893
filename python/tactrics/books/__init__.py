"""Books of even starts: varied positions in which no seat is ahead. They are ours, and no part of
the rulebook. docs/script/bots.md is the manual."""

from tactrics.books._book import MOST_STARTS, NoEvenStart
from tactrics.books._using import even_start, for_a_match, for_a_run, openings

__all__ = ["MOST_STARTS", "NoEvenStart", "even_start", "for_a_match", "for_a_run", "openings"]

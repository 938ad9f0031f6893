"""What helps a person to play better: hints, reviews, puzzles, a rating and the profile."""

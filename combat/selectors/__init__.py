"""Reading: games, their logs and their members."""

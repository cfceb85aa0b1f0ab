"""The game: rules, comments, the log, and the pages that show them."""

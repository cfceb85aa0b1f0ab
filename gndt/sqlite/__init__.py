"""SQLite, in a data folder that is made on first use."""

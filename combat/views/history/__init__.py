"""The audit pages: the history, one entry, and downloads."""

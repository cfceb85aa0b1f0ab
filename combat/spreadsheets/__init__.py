"""Rosters and armories as spreadsheets. Plain Python."""

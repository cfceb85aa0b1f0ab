"""Signing up, in and out, and looking after an account."""

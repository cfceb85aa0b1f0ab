"""The Django admin, as a moderator's desk."""

"""The app's Django configuration."""

from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"
    verbose_name = "Games"
    default_auto_field = "django.db.models.BigAutoField"

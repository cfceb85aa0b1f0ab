"""Installs the admin with the desk as its site."""

from importlib import import_module

from django.contrib.admin.apps import AdminConfig


class DeskConfig(AdminConfig):
    default_site = "combat.admin.site.Desk"

    def ready(self) -> None:
        super().ready()
        # This package is imported before the models are, so it cannot register its pages itself.
        for pages in ("games", "soldiers", "things", "members", "log"):
            import_module(f"combat.admin.{pages}")

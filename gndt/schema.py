"""Brings the database's tables up to this version."""

from django.core.management import call_command
from django.db import connection

MIGRATION_LOCK = int.from_bytes(b"gndt")


def is_blank() -> bool:
    return not connection.introspection.table_names()


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0)

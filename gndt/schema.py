"""Brings the database up to this version, and finishes a restore."""

from collections.abc import Iterable

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from combat.models import Game
from combat.services.writer import reseed

MIGRATION_LOCK = int.from_bytes(b"gndt")
# Kept among the migrations, because that table is the same in every version that a backup may come from.
SEEDS_OWED = ("restore", "seeds_owed")


def is_blank() -> bool:
    return not connection.introspection.table_names()


def refuse_newer(applied: Iterable[tuple[str, str]], what: str) -> None:
    loader = MigrationLoader(None)
    replaced = {old for migration in loader.replacements.values() for old in migration.replaces}
    unknown = set(applied) - set(loader.disk_migrations) - replaced
    if any(app in apps.app_configs for app, _ in unknown):
        raise ImproperlyConfigured(f"{what} was made by a newer version of GNDT: upgrade to use it.")


def owe_new_seeds() -> None:
    """A backup's seeds may have been revealed since. If the restore dies now, the next start draws them."""
    MigrationRecorder(connection).record_applied(*SEEDS_OWED)


def migrate() -> None:
    if connection.vendor != "postgresql":
        _migrate()
        return
    # Hosts that start together take turns, however long a migration lasts. Closing lets the lock go.
    try:
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        _migrate()
    finally:
        connection.close()


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    applied = executor.loader.applied_migrations
    refuse_newer(applied, "This database")
    if SEEDS_OWED in applied or executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)
    if SEEDS_OWED in applied:
        for game in Game.objects.all():
            reseed(game)
        executor.recorder.record_unapplied(*SEEDS_OWED)

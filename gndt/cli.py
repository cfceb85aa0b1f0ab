"""The `gndt` command: every Django command, with a wrong setting or a missing database told in a sentence."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError

# The commands that somebody may run on a new site before its first `gndt serve`.
FIRST_COMMANDS = {"createsuperuser", "loadgame", "importgame"}


def main() -> None:
    command, *arguments = sys.argv[1:] or ["help"]
    if command in ("version", "--version"):
        print(version("gndt"))
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gndt.settings")
    if command == "serve" and "--demo" in arguments:
        # The demo has settings of its own, and they are read before the command's arguments.
        os.environ["GNDT_DEMO"] = "true"
    try:
        django.setup()
        if command in FIRST_COMMANDS and not {"-h", "--help"} & set(arguments):
            from gndt import schema  # It imports models, which need the settings.

            if schema.is_blank():
                schema.migrate()
        execute_from_command_line()
    except (ImproperlyConfigured, DatabaseError) as error:
        if "--traceback" in arguments:
            raise
        cause = str(error).strip().splitlines()[0]
        sys.exit(
            cause if isinstance(error, ImproperlyConfigured) else f"The database cannot be used: {cause}"
        )

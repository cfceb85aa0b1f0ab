"""`gndt reindex SLUG`."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from combat.management.progress import Progress
from combat.models import Head
from combat.services import indexing
from combat.services.writer import writing


class Command(BaseCommand):
    help = "Rebuilds a game's search index, past tables and statistics from its log. Posts wait meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")

    def handle(self, slug: str, **options: Any) -> None:
        try:
            with writing(slug) as writer:
                indexing.rebuild(writer.game, Progress(self.stderr, "Indexing"))
        except Head.DoesNotExist:
            raise CommandError(f"No game has the slug “{slug}”.") from None
        self.stdout.write(f"Rebuilt the index of {writer.game.name}.")

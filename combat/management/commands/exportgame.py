"""`gndt exportgame SLUG FILE`."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from combat.audit.files import line_of
from combat.management.progress import Progress
from combat.models import Head
from combat.selectors import games
from combat.selectors.export import export_lines


class Command(BaseCommand):
    help = "Writes a whole game to a file, for importgame on another site. The file holds the game's secrets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, slug: str, file: Path, **options: Any) -> None:
        try:
            game = games.current(slug)
        except Head.DoesNotExist:
            raise CommandError(f"No game has the slug “{slug}”.") from None
        if file.exists() and not file.is_file():
            raise CommandError(f"Cannot write {file}: it is not an ordinary file.")
        try:
            # The file appears only when it is whole, and only its owner can read it.
            with TemporaryDirectory(dir=file.parent) as folder:
                draft = Path(folder, "export")
                draft.touch(0o600)
                with draft.open("wb") as output:
                    output.writelines(map(line_of, export_lines(game, Progress(self.stderr, "Exporting"))))
                draft.replace(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(
            f"Exported {game.name} to {file}. It holds the game's secrets: keep it from players."
        )

"""The application that `gndt serve` gives to uvicorn."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gndt.settings")
django.setup()

from gndt.server.application import Application  # noqa: E402 (it imports models)

application = Application()

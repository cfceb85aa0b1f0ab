"""The site's own settings, with the floor's view added."""

from gndt.settings import *  # noqa: F403

ROOT_URLCONF = "tests.benchmarks.floor"

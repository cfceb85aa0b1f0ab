"""Settings for tests: a temporary data folder, quick passwords, and PostgreSQL if DATABASE_URL is set."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("GNDT_")]:
    del os.environ[name]
os.environ["GNDT_DATA_DIR"] = folder = tempfile.mkdtemp(prefix="gndt-tests-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)

from gndt.settings import *  # noqa: E402, F403
from gndt.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

database = DATABASES["default"]
if database["ENGINE"] == "gndt.sqlite":
    # A file, so that threads lock it as they do on a real site.
    database["TEST"] = {"NAME": f"{folder}/tests.sqlite3"}
    database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
else:
    database["TEST"] = {"NAME": f"gndt_tests_{os.getpid()}"}

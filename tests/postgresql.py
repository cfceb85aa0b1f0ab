"""A throwaway PostgreSQL cluster. `python -m tests.postgresql COMMAND...` runs a command against one."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.server import free_port

# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def programs():
    """The folder with initdb in it, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


def hand_over(path):
    if OWNER:
        shutil.chown(path, OWNER)


class Cluster:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="gndt-postgresql-"))
        self.port = free_port()
        self._password = secrets.token_hex(16)
        self.url = f"postgres://gndt:{self._password}@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        (self.folder / "password").write_text(self._password)
        hand_over(self.folder)
        login = ["--username=gndt", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", "--pgdata=data", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync", *login)
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait", f"--options={options}")

    def crash(self):
        """Stops it with no checkpoint, so that it starts again as after a power cut."""
        if (self.folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate", "--wait")

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=OWNER, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    if not programs():
        sys.exit("PostgreSQL's initdb was not found: install PostgreSQL, or put its programs on the PATH.")
    with Cluster() as cluster:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": cluster.url}))

"""Django's SQLite backend, making the data folder when the database is first opened."""

from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from gndt.data_folder import make_database_file


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        make_database_file(Path(conn_params["database"]))
        return super().get_new_connection(conn_params)

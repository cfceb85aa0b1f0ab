"""Django's SQLite backend, making the data folder when the database is first opened."""

from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from gndt.data_folder import make_folder


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        make_folder(Path(conn_params["database"]).parent)
        return super().get_new_connection(conn_params)

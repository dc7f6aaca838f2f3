"""Starts bqemulator without the DuckDB extensions that it would download, and under the guard."""

import os
import runpy
from pathlib import Path


def forbid_downloads(engine):
    engine._connection.execute("SET autoinstall_known_extensions = false")


if __name__ == "__main__":
    runpy.run_path(str(Path(__file__).parents[1] / "conftest.py"))
    os.environ["BQEMU_ENABLE_FORMAT_EXTENSIONS"] = "false"

    from bqemulator.cli import main
    from bqemulator.storage.engine import DuckDBEngine

    assert DuckDBEngine._load_spatial, "this version may download in some other place"
    DuckDBEngine._load_spatial = forbid_downloads
    main()

"""The `paryay` command under the tests' guard, for a process of its own."""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.exit(runpy.run_path(str(Path(__file__).parents[1] / "conftest.py"))["main"]())

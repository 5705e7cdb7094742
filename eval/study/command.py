"""Calls the `llmdeid` command without paying for another start of Python and torch."""

import json
import runpy
import sys
from typing import Any


def llmdeid_command(*arguments: object) -> int:
    """What `python -m llmdeid ARGUMENTS` does, in this process. Returns the exit status."""
    earlier, sys.argv = sys.argv, ["llmdeid", *map(str, arguments)]
    try:
        runpy.run_module("llmdeid", run_name="__main__")
    except SystemExit as stop:
        return int(stop.code or 0)
    finally:
        sys.argv = earlier
    return 0


def assignments(settings: dict[str, Any]) -> list[str]:
    """A string stays bare, so that 5e-4 in a grid reads as it would on the command line. A path is quoted."""
    return [
        f"{key}={value if isinstance(value, str) else json.dumps(value, default=str)}"
        for key, value in settings.items()
    ]


def set_options(settings: dict[str, Any]) -> list[str]:
    return [part for assignment in assignments(settings) for part in ("--set", assignment)]

"""The errors a user can act on. A message names the cause and the remedy, and never quotes a note."""

import importlib
from types import ModuleType


class LlmdeidError(Exception):
    """Nothing could be done: a bad option, unreadable input, or a missing extra or model."""


class BadRecord(LlmdeidError):
    """One record can't be used, though the others can. `where` is a file and line, or a document's id."""

    def __init__(self, where: str, reason: str) -> None:
        super().__init__(where, reason)
        self.where = where
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise LlmdeidError(
            f'{error.name} is not installed. In your llmdeid checkout, run: pip install ".[{extra}]"'
        ) from None

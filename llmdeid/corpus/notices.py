"""Warnings that are also counted. A large corpus logs the first few of a kind, and then the total."""

import logging
from collections import Counter

SHOWN = 5

_log = logging.getLogger("llmdeid")


class Notices:
    def __init__(self, counts: Counter[str] | None = None, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._callers_counts = Counter() if counts is None else counts
        self._seen: Counter[str] = Counter()
        self._said: set[str] = set()

    def warn(self, kind: str, where: str, message: str) -> None:
        self._callers_counts[kind] += 1
        self._seen[kind] += 1
        if self._seen[kind] <= SHOWN and not self._quiet:
            _log.warning("%s: %s", where, message)

    def warn_once(self, kind: str, message: str) -> None:
        """Count every time, but log a message that holds for the whole corpus only once."""
        self._callers_counts[kind] += 1
        if message not in self._said and not self._quiet:
            self._said.add(message)
            _log.warning("%s", message)

    def finish(self) -> None:
        for kind, count in self._seen.items():
            if count > SHOWN:
                _log.warning(
                    "%s: %d in all; the first %d are shown.", kind.replace("_", " ").capitalize(), count, SHOWN
                )

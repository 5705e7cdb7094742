"""Progress on standard error: one changing line on a terminal, and a line now and then in a log."""

import sys
import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.live import Live

LOG_SECONDS = 30.0


class Progress:
    """`total` is an estimate of the number of documents, or None if there is none."""

    def __init__(self, total: int | None) -> None:
        self._total = total
        self._live = Live(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
        self._started = self._logged = time.monotonic()
        self._documents = self._worked = 0

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def advance(self, documents: int, *, recalled: bool) -> None:
        """Work that is `recalled` from an earlier run says nothing about this one's speed."""
        now = time.monotonic()
        self._documents += documents
        if recalled:
            self._started = now
        else:
            self._worked += documents
        if self._live.is_started:
            self._live.update(self._line(now), refresh=True)
        elif now - self._logged >= LOG_SECONDS:
            print(self._line(now), file=sys.stderr, flush=True)
            self._logged = now

    def _line(self, now: float) -> str:
        speed = self._worked / max(now - self._started, 1e-9)
        if not self._total or not speed or self._documents > self._total:
            return f"{self._documents:,} documents, {speed:,.1f} a second"
        left = timedelta(seconds=round((self._total - self._documents) / speed))
        return f"{self._documents:,} of about {self._total:,} documents, {speed:,.1f} a second, {left} left"

"""The resume file: a header line, then one line of results for each finished shard, in input order.

A resumed run reads its input again from the start, and takes each shard's results from here instead of working them
out. So every output format is written in one go, exactly as in an unbroken run.
"""

import json
import os
import sys
import time
from dataclasses import astuple
from pathlib import Path
from typing import Any, Self

from llmdeid.batch.files import writable
from llmdeid.batch.job import Result
from llmdeid.batch.shards import Shard
from llmdeid.document import Span
from llmdeid.errors import LlmdeidError

VERSION = 1
_SYNC_SECONDS = 5


class Journal:
    """Call `recall` for each shard until it returns None, then `record` for that shard and the rest.

    `identity` names everything besides the input that the results depend on.
    """

    def __init__(self, path: Path, identity: dict[str, Any], resume: bool) -> None:
        self.path = path
        self._holds_work = False
        self.input_changed = False
        self._synced = time.monotonic()
        with writable(path):
            self._file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600), "r+b")
        try:
            self._lock()
            self._begin(json.loads(json.dumps({"version": VERSION, "run": identity})), resume)
        except BaseException:
            self._file.close()
            raise

    def recall(self, shard: Shard) -> list[Result] | None:
        """The shard's results, if an earlier run finished it. If not, the rest of the file is dropped."""
        position = self._file.tell()
        entry = self._read()
        if entry and entry["digest"] == shard.digest():
            return [
                Result(**fields | {"spans": tuple(Span(*s) for s in fields["spans"])}) for fields in entry["results"]
            ]
        self.input_changed = entry is not None
        self._file.seek(position)
        self._file.truncate()
        return None

    def record(self, shard: Shard, results: list[Result]) -> None:
        entries = [
            {name: getattr(result, name) for name in Result.__slots__} | {"spans": list(map(astuple, result.spans))}
            for result in results
        ]
        self._write({"digest": shard.digest(), "results": entries})
        self._holds_work = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """The file stays only if the run failed, and a later one can use what it holds."""
        self._file.close()
        if failure and self._holds_work:
            print(f"The work so far is in {self.path}. Add --resume to continue.", file=sys.stderr)
        else:
            self.path.unlink(missing_ok=True)

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise LlmdeidError(
                    f"Another run is using {self.path}. Wait for it, or choose another output."
                ) from None
            except OSError:
                pass  # Some network file systems have no locks.

    def _begin(self, header: dict[str, Any], resume: bool) -> None:
        earlier = self._read()
        position = self._file.tell()
        if not self._file.read(1):
            self._file.seek(0)
            self._file.truncate()
            self._write(header)
            return
        self._file.seek(position)
        self._holds_work = True
        afresh = "or delete that file to start again."
        if not earlier or earlier.get("version") != VERSION:
            raise LlmdeidError(
                f"{self.path} is no resume file of this release. Use the release that wrote it, {afresh}"
            )
        if not resume:
            raise LlmdeidError(f"{self.path} holds an unfinished run. Add --resume to continue it, {afresh}")
        if changed := [name for name, value in header["run"].items() if earlier["run"].get(name) != value]:
            raise LlmdeidError(
                f"Can't resume: {self.path} was written with another {' and '.join(changed)}. "
                f"Repeat the first run's options, {afresh}"
            )

    def _read(self) -> dict[str, Any] | None:
        """The next line, or None at the end or where a kill tore one."""
        line = self._file.readline()
        try:
            entry = json.loads(line) if line.endswith(b"\n") else None
        except ValueError:
            return None
        return entry if isinstance(entry, dict) else None

    def _write(self, entry: dict[str, Any]) -> None:
        self._file.write(json.dumps(entry, separators=(",", ":")).encode() + b"\n")
        self._file.flush()
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

"""The files that a run writes besides its output: where they go, and that they harm nothing."""

import glob
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from llmdeid.corpus import Output
from llmdeid.errors import LlmdeidError

STANDARD_STREAM = Path("-")


def beside(output: Output, suffix: str) -> Path | None:
    """The place for the output's manifest or resume file; None if the output is a stream."""
    if output.path == STANDARD_STREAM or (output.path.exists() and not output.is_folder and not output.path.is_file()):
        return None
    path = output.path.resolve()
    # In a container, the mounted output folder is often the only writable place.
    if path.is_dir() and not os.access(path.parent, os.W_OK):
        return path / suffix
    return path.with_name(path.name + suffix)


def check_apart(written: Mapping[str, Path | None], others: Mapping[str, Path | None]) -> None:
    """Refuse a file to be written that is, or lies inside, another of either group. Keys describe the paths."""
    paths = {what: path for what, path in {**others, **written}.items() if path and path != STANDARD_STREAM}
    for what in filter(paths.__contains__, written):
        for other, other_path in paths.items():
            if other != what and paths[what].resolve().is_relative_to(other_path.resolve()):
                raise LlmdeidError(
                    f"{paths[what]} can't be {what}: it is {other}, or lies inside it. Name another place."
                )


@contextmanager
def writable(path: Path) -> Iterator[None]:
    """Make a file's folder, and explain a failure to open the file within the block."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise LlmdeidError(f"Can't write {path}: {error.strerror}. Choose a folder that you can write to.") from None


@contextmanager
def private_file(path: Path) -> Iterator[IO[str]]:
    """A text file that only its owner can read, and that appears when the block ends well."""
    if path == STANDARD_STREAM or (path.exists() and not path.is_file()):
        raise LlmdeidError(f"Can't write {path}: it must be a regular file. Name another place.")
    with ExitStack() as stack:
        with writable(path):
            # It has no name until it is complete, so a kill leaves no identifiers lying about.
            draft = stack.enter_context(
                tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", newline="", dir=path.parent)
            )
        yield draft
        draft.seek(0)
        handle, name = tempfile.mkstemp(".partial", f".{path.name[:40]}.", path.parent)
        stack.callback(Path(name).unlink, missing_ok=True)
        with os.fdopen(handle, "w", encoding="utf-8", newline="") as file:
            shutil.copyfileobj(draft, file)
        Path(name).replace(path)


def remove_partial(output: Output) -> None:
    """Delete the half-written copies of the output that killed runs left. Call it only with the resume file locked."""
    path = output.path.resolve()
    # The writer cuts a name at 40 characters, so the copies of a longer one can't be told from another run's.
    if len(path.name) >= 40:
        return
    pattern = f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial"
    for partial in [*path.parent.glob(pattern), *(path.glob(pattern) if path.is_dir() else ())]:
        if partial.is_dir():
            shutil.rmtree(partial)
        else:
            partial.unlink()

"""`llmdeid annotate`."""

from typing import TYPE_CHECKING

import typer

from llmdeid.cli.run_options import with_run_options

if TYPE_CHECKING:
    from llmdeid.batch.job import Job
    from llmdeid.batch.run import RunOptions


@with_run_options
def command(job: "Job", options: "RunOptions") -> None:
    """Find sensitive health information, and write each document with its spans. The text is not changed."""
    from llmdeid.batch.run import Run

    if not Run(job, options).execute():
        raise typer.Exit(1)

"""`llmdeid deidentify`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from llmdeid.cli.run_options import with_run_options

if TYPE_CHECKING:
    from llmdeid.batch.job import Job
    from llmdeid.batch.run import RunOptions


@with_run_options
def command(
    job: "Job",
    options: "RunOptions",
    mode: Annotated[str, typer.Option(metavar="NAME", help="surrogate, tag or mask.")] = "surrogate",
    policy: Annotated[
        str | None, typer.Option(metavar="NAME", help="safe-harbor, or a YAML file that says what each label becomes.")
    ] = None,
    key_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The secret behind surrogates and shifts; or set LLMDEID_KEY.")
    ] = None,
    keep_field: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Copy this field or column unchanged. Repeatable.")
    ] = None,
    pseudonymize_ids: Annotated[
        bool, typer.Option("--pseudonymize-ids", help="Replace every id and file name.")
    ] = False,
    id_map: Annotated[Path | None, typer.Option(metavar="CSV", help="Write the old and new ids here.")] = None,
    shift_map: Annotated[Path | None, typer.Option(metavar="CSV", help="Write each patient's date shift here.")] = None,
) -> None:
    """Rewrite notes without their identifiers. No tool finds everything, so review a sample before release."""
    from llmdeid.batch.release import ReleaseOptions
    from llmdeid.batch.run import Run
    from llmdeid.surrogates import Key

    key = Key.load(key_file) or Key.random()
    if key.is_short:
        print("Warning: the key is short enough to guess. Make one with: openssl rand -hex 32", file=sys.stderr)
    release = ReleaseOptions(tuple(keep_field or ()), pseudonymize_ids, id_map, shift_map)
    if not Run(replace(job, verb="deidentify", mode=mode, policy=policy, key=key), options, release).execute():
        raise typer.Exit(1)

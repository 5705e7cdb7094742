"""The options that `annotate` and `deidentify` share."""

import functools
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from llmdeid.cli.options import From, In, Out, To, with_read_options
from llmdeid.corpus import ReadOptions
from llmdeid.errors import LlmdeidError

if TYPE_CHECKING:
    from llmdeid.batch.job import Job
    from llmdeid.batch.run import RunOptions

_pipeline = functools.partial(typer.Option, rich_help_panel="Pipeline")
_long_run = functools.partial(typer.Option, rich_help_panel="Long runs")


def _settings(
    source: In,
    output: Out,
    format: From = None,
    to: To = None,
    pipeline: Annotated[
        str, _pipeline(metavar="P", help="hybrid, rules, llm, icl, a pipeline YAML, or a model folder.")
    ] = "hybrid",
    locale: Annotated[
        str | None, _pipeline(metavar="NAME", help="Such as en_AU. Settles the order of day and month.")
    ] = None,
    rules: Annotated[Path | None, _pipeline(metavar="FILE", help="The site's patterns, deny and allow lists.")] = None,
    model: Annotated[Path | None, _pipeline(metavar="DIR", help="A folder that train or export wrote.")] = None,
    allow_remote: Annotated[
        bool, _pipeline("--allow-remote", help="Let notes go to a model server on another machine.")
    ] = False,
    assignments: Annotated[
        list[str] | None, _pipeline("--set", metavar="A.B=VALUE", help="Change a setting of the pipeline. Repeatable.")
    ] = None,
    workers: Annotated[
        int | None,
        _long_run(min=1, metavar="N", help="Processes to work in: 1 by default, or with --ray all that fit."),
    ] = None,
    resume: Annotated[bool, _long_run("--resume", help="Continue a run that was stopped or killed.")] = False,
    ray: Annotated[bool, _long_run("--ray", help="Work on Ray Data, in a local Ray.")] = False,
    ray_address: Annotated[str | None, _long_run(metavar="HOST:PORT", help="Work on this Ray cluster.")] = None,
    ray_gpus: Annotated[float, _long_run(min=0, metavar="N", help="GPUs for each Ray worker.")] = 0,
    manifest: Annotated[
        Path | None, _long_run(metavar="FILE", help="Where the run's manifest goes, if not to OUT.manifest.json.")
    ] = None,
    baseline: Annotated[
        Path | None, _long_run(metavar="FILE", help="An earlier manifest. Warns if label rates have drifted from it.")
    ] = None,
    *,
    options: ReadOptions,
) -> tuple["Job", "RunOptions"]:
    from llmdeid.batch.job import Job
    from llmdeid.batch.run import RunOptions

    if ray_gpus and not (ray or ray_address):
        raise LlmdeidError("--ray-gpus needs --ray or --ray-address.")
    # Values are read as YAML, so a path is quoted. It is absolute for workers that start in another folder.
    paths = {"rules": rules, "model": model}
    overrides = [
        f"{name}={json.dumps(str(path.absolute()), ensure_ascii=False)}" for name, path in paths.items() if path
    ]
    if allow_remote:
        overrides.append("backend.allow_remote=true")
    return Job(pipeline, (*overrides, *(assignments or ())), locale), RunOptions(
        source=source,
        output=output,
        format=format,
        to=to,
        reading=options,
        workers=workers,
        resume=resume,
        ray=ray or ray_address is not None,
        ray_address=ray_address,
        ray_gpus=ray_gpus,
        manifest=manifest,
        baseline=baseline,
    )


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a verb the shared options. It receives them as its first two parameters, a `Job` and `RunOptions`."""
    shared = inspect.signature(_settings).parameters
    own = list(inspect.signature(command).parameters.values())[2:]
    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*shared.values(), *own)]

    def run(**arguments: Any) -> None:
        job, options = _settings(**{name: arguments.pop(name) for name in shared})
        command(job, options, **arguments)

    run.__doc__ = command.__doc__
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return with_read_options(run)

"""Does what is still to do, in the grid's order, several steps at a time."""

import multiprocessing
import multiprocessing.connection
import os
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path

from eval.study import steps
from eval.study.folders import Folders
from eval.study.plan import Model, Run
from llmdeid import LlmdeidError

Step = Model | Run

# Imported once, and not for each step: that takes as long as the smallest steps do.
_PRELOADED = ["torch", "transformers.trainer", "transformers.models.gpt_neox.modeling_gpt_neox", "peft"]


def is_done(step: Step, at: Folders) -> bool:
    return (at.manifest(step) if isinstance(step, Model) else at.record(step)).is_file()


def execute(runs: Sequence[Run], at: Folders, jobs: int, on_result: Callable[[], object]) -> int:
    """Returns how many runs are left without a result. A failure stops only the steps that need it."""
    needed = {step.name + type(step).__name__: step for run in runs for step in (*run.models, run)}
    waiting = [step for step in needed.values() if not is_done(step, at)]
    os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 1) // jobs, 1)))
    context = multiprocessing.get_context("forkserver")
    # CUDA does not survive a fork.
    trains = any(isinstance(step, Model) and step.recipe.startswith("pythia/") for step in waiting)
    context.set_forkserver_preload([__name__, *(_PRELOADED if trains and not shutil.which("nvidia-smi") else [])])
    running: dict[int, tuple[BaseProcess, Step, float]] = {}
    try:
        while True:
            for step in [step for step in waiting if _is_ready(step, at, running)][: jobs - len(running)]:
                waiting.remove(step)
                process = context.Process(target=_work, args=(step, at))
                process.start()
                running[process.sentinel] = process, step, time.monotonic()
            if not running:
                return sum(not is_done(run, at) for run in runs)
            for sentinel in multiprocessing.connection.wait(list(running)):
                process, step, start = running.pop(sentinel)
                process.join()
                outcome = f"FAILED, see {_log(step, at)}" if process.exitcode else f"{time.monotonic() - start:.0f} s"
                print(f"{_verb(step)} {step.name}: {outcome}; {len(waiting) + len(running)} left", file=sys.stderr)
                if isinstance(step, Run) and not process.exitcode:
                    on_result()
    finally:
        for process, _, _ in running.values():
            process.terminate()


def _is_ready(step: Step, at: Folders, running: dict[int, tuple[BaseProcess, Step, float]]) -> bool:
    models = step.models if isinstance(step, Run) else [model for member in step.members for model in member.models]
    # A model's manifest appears a moment before its stamp does.
    busy = [other for _, other, _ in running.values()]
    return all(is_done(model, at) and model not in busy for model in models)


def _work(step: Step, at: Folders) -> None:
    _log(step, at).parent.mkdir(parents=True, exist_ok=True)
    with _log(step, at).open("a") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    try:
        steps.train(step, at) if isinstance(step, Model) else steps.score(step, at)
    except LlmdeidError as error:
        sys.exit(f"Error: {error}")
    except Exception as error:
        # A library's message may quote a note.
        traceback.print_tb(error.__traceback__)
        sys.exit(f"Error: unexpected {type(error).__name__}")


def _verb(step: Step) -> str:
    return "train" if isinstance(step, Model) else "score"


def _log(step: Step, at: Folders) -> Path:
    return at.scratch(f"{step.name}.{_verb(step)}.log")

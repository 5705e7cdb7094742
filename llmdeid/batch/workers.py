"""Works through shards in several processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from llmdeid.batch.job import Job, Result, Worked, process
from llmdeid.batch.shards import Shard
from llmdeid.errors import LlmdeidError
from llmdeid.pipeline import Pipeline


def in_processes(job: Job, shards: Iterable[Shard], workers: int) -> Worked:
    """Each shard with its results, in order. Only a few shards per worker are read ahead."""
    threads = max(1, (os.cpu_count() or 1) // workers)
    # Forking is unsafe once torch has started its threads.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (threads,))
    waiting: deque[tuple[Shard, Future[list[Result]]]] = deque()
    try:
        for shard in shards:
            waiting.append((shard, pool.submit(_work, job, shard)))
            if len(waiting) > 3 * workers:
                oldest, future = waiting.popleft()
                yield oldest, future.result()
        for shard, future in waiting:
            yield shard, future.result()
    except BrokenProcessPool:
        raise LlmdeidError("A worker process died, perhaps for lack of memory. Try fewer --workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(threads: int) -> None:
    # Workers that each take every core spend their time waiting for one another.
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    # Ctrl-C reaches the workers too, and should end them without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A killed run must leave no process behind that holds notes and a model."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _pipeline(job: Job) -> Pipeline:
    return job.load()


def _work(job: Job, shard: Shard) -> list[Result]:
    return process(job, _pipeline(job), shard)

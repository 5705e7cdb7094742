"""Runs one pipeline for many requests, joining those that wait into one batch."""

import asyncio
from collections.abc import Sequence

from llmdeid.document import Document
from llmdeid.pipeline import Outcome, Pipeline

_BATCH_CHARACTERS = 100_000


class Batcher:
    """A lone request starts at once; those that come while the pipeline is busy make up the next batch."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._waiting: asyncio.Queue[tuple[Sequence[Document], asyncio.Future[list[Outcome]]]] = asyncio.Queue()

    async def examine(self, documents: Sequence[Document]) -> list[Outcome]:
        answer: asyncio.Future[list[Outcome]] = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((documents, answer))
        return await answer

    async def run(self) -> None:
        while True:
            jobs = [await self._waiting.get()]
            documents = list(jobs[0][0])
            while not self._waiting.empty() and sum(len(document.text) for document in documents) < _BATCH_CHARACTERS:
                jobs.append(self._waiting.get_nowait())
                documents += jobs[-1][0]
            try:
                outcomes = iter(await asyncio.to_thread(self._pipeline.examine, documents))
            except Exception as error:
                for _, answer in jobs:
                    if not answer.done():
                        answer.set_exception(error)
                continue
            for asked, answer in jobs:
                share = [next(outcomes) for _ in asked]
                if not answer.done():
                    answer.set_result(share)

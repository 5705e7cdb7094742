"""What a run does to a shard, wherever that happens."""

import traceback
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from llmdeid.batch.shards import Shard
from llmdeid.document import Document, Span
from llmdeid.errors import BadRecord, LlmdeidError
from llmdeid.pipeline import Pipeline
from llmdeid.surrogates import Key


@dataclass(frozen=True, slots=True)
class Job:
    """All that a worker needs to build the pipeline for itself."""

    pipeline: str = "hybrid"
    overrides: tuple[str, ...] = ()
    locale: str | None = None
    verb: Literal["annotate", "deidentify"] = "annotate"
    mode: str = "surrogate"
    policy: str | None = None
    key: Key | None = None

    def load(self) -> Pipeline:
        return Pipeline.load(
            self.pipeline,
            locale=self.locale,
            mode=self.mode,
            key=self.key,
            policy=self.policy,
            overrides=self.overrides,
        )


@dataclass(frozen=True, slots=True, repr=False)
class Result:
    """What came of one document. It goes into the resume file, so it holds only what is to be released."""

    problem: str | None = None
    spans: tuple[Span, ...] = ()
    text: str = ""
    new_id: str | None = None
    patient_id: str | None = None
    labels: dict[str, int] = field(default_factory=dict)
    sources: dict[str, int] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)


Worked = Generator[tuple[Shard, list[Result]], None, None]
"""Shards with their results, in input order. Closing it stops any workers."""


def process(job: Job, pipeline: Pipeline, shard: Shard) -> list[Result]:
    """One result per document. Only a failure that would stop every document, such as a lost server, is raised."""
    try:
        return _process(job, pipeline, shard.documents)
    except Exception as error:
        if isinstance(error, LlmdeidError) and not isinstance(error, BadRecord):
            raise
        if len(shard.documents) == 1:
            return [Result(problem=_reason(error))]
    # One document spoiled the batch. Taking them singly finds out which.
    return [process(job, pipeline, Shard(shard.first, (document,)))[0] for document in shard.documents]


def _process(job: Job, pipeline: Pipeline, documents: Sequence[Document]) -> list[Result]:
    results = []
    for outcome in pipeline.examine(documents):
        found, counts = outcome.document, dict(outcome.counts)
        if outcome.problem:
            results.append(Result(problem=outcome.problem, counts=counts))
            continue
        labels = dict(Counter(span.label for span in found.spans))
        sources = dict(Counter(span.source or "unknown" for span in found.spans))
        result = Result(labels=labels, sources=sources, counts=counts)
        if job.verb == "annotate":
            results.append(replace(result, spans=found.spans))
        else:
            new = pipeline.rewrite(found)
            new_id = None if new.id == found.id else new.id
            results.append(replace(result, text=new.text, new_id=new_id, patient_id=new.patient_id))
    return results


def _reason(error: Exception) -> str:
    if isinstance(error, BadRecord):
        return error.reason
    # A library's message may quote the text it choked on, so only the kind and the place are kept.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"unexpected {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"

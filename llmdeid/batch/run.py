"""A run from input to output."""

import itertools
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from llmdeid import __version__, corpus
from llmdeid.batch import files, summary
from llmdeid.batch.cluster import on_ray
from llmdeid.batch.job import Job, Result, Worked, process
from llmdeid.batch.journal import Journal
from llmdeid.batch.manifest import Manifest
from llmdeid.batch.progress import Progress
from llmdeid.batch.release import Release, ReleaseOptions
from llmdeid.batch.shards import Shard, cut
from llmdeid.batch.tally import Tally
from llmdeid.batch.workers import in_processes
from llmdeid.document import Document
from llmdeid.errors import BadRecord, LlmdeidError
from llmdeid.pipeline import Pipeline
from llmdeid.surrogates import Rewriter


@dataclass(frozen=True, slots=True, kw_only=True)
class RunOptions:
    """Each field is the command-line option of the same name."""

    source: Path
    output: str
    format: str | None
    to: str | None
    reading: corpus.ReadOptions
    workers: int | None
    resume: bool
    ray: bool
    ray_address: str | None
    ray_gpus: float
    manifest: Path | None
    baseline: Path | None


class Run:
    """Checks all that it can when it is made. `execute` does the work. `release` is given for `deidentify` only."""

    def __init__(self, job: Job, options: RunOptions, release: ReleaseOptions | None = None) -> None:
        self._job, self._options = job, options
        self._format = corpus.detect(options.source, options.format, options.reading)
        self._output = corpus.plan_output(
            options.source,
            options.output,
            input_format=self._format,
            to=options.to,
            options=options.reading,
            needs_spans=job.verb == "annotate",
        )
        self._release = release and release.for_input(self._format, options.reading)
        self._baseline = Manifest.load(options.baseline) if options.baseline else None
        self._manifest = options.manifest or files.beside(self._output, ".manifest.json")
        self._journal = self._plan_journal()
        self._check_files()
        self._tally = Tally()

    def execute(self) -> bool:
        """Write the output and the manifest, and print the summary. Returns whether every document was done."""
        pipeline, rewriter, identity = self._load()
        with ExitStack() as stack:
            journal = (
                stack.enter_context(Journal(self._journal, identity, self._options.resume)) if self._journal else None
            )
            if journal:
                files.remove_partial(self._output)
            manifest_file = self._manifest and stack.enter_context(files.private_file(self._manifest))
            release = Release(self._release, rewriter, self._tally, stack) if self._release else None
            worked = stack.enter_context(closing(self._worked(pipeline, journal)))
            self._output.write(self._documents(worked, release), annotated=not release, counts=self._tally.counts)
            manifest = Manifest.of(identity, self._tally)
            if manifest_file:
                manifest_file.write(manifest.to_json())

        _say(*summary.of_run(self._job.verb, self._tally))
        if self._release:
            _say(*summary.of_release(self._tally, rewriter, self._release.keep_fields))
        if self._baseline:
            _say(*summary.of_drift(manifest, self._baseline))
        if self._manifest:
            _say(f"Manifest: {self._manifest}")
        return not self._tally.set_aside

    def _plan_journal(self) -> Path | None:
        path = files.beside(self._output, ".resume")
        keyless = self._job.key is not None and self._job.key.is_random
        if self._options.resume and keyless:
            raise LlmdeidError(
                "--resume needs the first run's key. Give --key-file; a run without one can't be resumed."
            )
        if self._options.resume and not path:
            raise LlmdeidError("--resume needs a file or a folder as the output.")
        if keyless:
            _say("No --key-file or LLMDEID_KEY was given, so this run can't be resumed.")
        return None if keyless else path

    def _check_files(self) -> None:
        answers = self._options.reading.answers
        inputs = {"the input": self._options.source, "the answers": Path(answers) if answers else None}
        inputs |= {"the key file": self._job.key.path if self._job.key else None}
        named = {"the manifest": self._options.manifest}
        if self._release:
            named |= {"the id map": self._release.id_map, "the shift map": self._release.shift_map}
        files.check_apart(named | {"the output": self._output.path}, inputs)
        files.check_apart(named | {"the manifest": self._manifest, "the resume file": self._journal}, inputs)

    def _load(self) -> tuple[Pipeline | None, Rewriter, dict[str, Any]]:
        """The pipeline, unless workers load their own; its rewriter; and all but the input that results depend on."""
        pipeline = self._job.load()
        rewriter = pipeline.rewriter
        identity: dict[str, Any] = {"verb": self._job.verb, "release": __version__, **pipeline.fingerprint}
        if self._release:
            identity |= {"key": rewriter.key.fingerprint, "mode": rewriter.mode, "policy": rewriter.policy.model_dump()}
        elsewhere = self._options.ray or (self._options.workers or 1) > 1
        return None if elsewhere else pipeline, rewriter, identity

    def _worked(self, pipeline: Pipeline | None, journal: Journal | None) -> Worked:
        """Every shard with its results: first those that an earlier run finished, then the rest."""
        options = self._options
        documents = corpus.read(
            options.source,
            format=self._format,
            options=options.reading,
            on_bad=self._unreadable,
            counts=self._tally.counts,
        )
        shards = cut(documents)
        with Progress(corpus.estimate(options.source, self._format, options.reading)) as progress:
            for shard in shards:
                if not journal or (recalled := journal.recall(shard)) is None:
                    break
                self._tally.resumed += len(recalled)
                progress.advance(len(recalled), recalled=True)
                yield shard, recalled
            else:
                return
            if journal and journal.input_changed:
                _say(f"Warning: the input has changed, so documents from {shard.first:,} on are done again.")
            with closing(self._work(pipeline, itertools.chain([shard], shards))) as worked:
                for shard, results in worked:
                    if journal:
                        journal.record(shard, results)
                    progress.advance(len(results), recalled=False)
                    yield shard, results

    def _work(self, pipeline: Pipeline | None, shards: Iterator[Shard]) -> Worked:
        job, options = self._job, self._options
        if pipeline:
            return ((shard, process(job, pipeline, shard)) for shard in shards)
        if options.ray:
            return on_ray(job, shards, options.workers, options.ray_address, options.ray_gpus)
        return in_processes(job, shards, options.workers or 1)

    def _documents(self, worked: Worked, release: Release | None) -> Iterator[Document]:
        for shard, results in worked:
            for number, original, result in zip(itertools.count(shard.first), shard.documents, results):
                self._tally.counts.update(result.counts)
                if result.problem:
                    self._failed(number, original, result, release)
                    continue
                self._tally.add(original, result)
                yield release.document(number, original, result) if release else replace(original, spans=result.spans)
        if self._tally.unreadable and not (self._tally.done or self._tally.failed):
            raise LlmdeidError(
                f"No record of {self._options.source} could be read as {self._format}. Give --from if it is not that."
            )

    def _unreadable(self, bad: BadRecord) -> None:
        self._tally.unreadable.append(bad)
        _say(f"Set aside: {bad}")

    def _failed(self, number: int, original: Document, result: Result, release: Release | None) -> None:
        # Nothing was found in this note, so an id that shares a word with it may be an identifier.
        content = " ".join(
            [original.text, original.patient_id or "", *(known.text for known in original.known)]
        ).casefold()
        shared = any(word in content for word in re.findall(r"[^\W\d_]{3,}|\d{4,}", original.id.casefold()))
        hidden = shared or not original.id.isprintable() or (release and release.replaces_all_ids)
        bad = BadRecord(f"document {number}" + ("" if hidden else f", id {original.id}"), result.problem or "")
        self._tally.failed.append(bad)
        _say(f"Set aside: {bad}")
        if release:
            release.withhold(original)


def _say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)

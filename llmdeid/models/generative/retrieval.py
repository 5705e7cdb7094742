"""Chooses the examples that a few-shot prompt quotes."""

import hashlib
import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from llmdeid import corpus, resources
from llmdeid.errors import LlmdeidError, require
from llmdeid.models import hub
from llmdeid.models.settings import ExampleSettings
from llmdeid.text import instances
from llmdeid.text.instances import Instance
from llmdeid.text.view import View

_INDEX_VERSION = 1


class Pool:
    """Labelled sentences, and the `k` of them to show for any other sentence."""

    def __init__(self, settings: ExampleSettings, days: instances.Days | None = None) -> None:
        self._settings = settings
        source = settings.pool or resources.folder("prompts") / "pool.jsonl"
        self.instances, census = instances.prepare(
            corpus.read(source), max_duplicates=1 if settings.deduplicate else None, seed=settings.seed, days=days
        )
        if not census.labels:
            raise LlmdeidError(f"examples.pool: {source} has no labelled spans to show.")
        self.labels = sorted(census.labels)
        self.valued = frozenset(span.label for instance in self.instances for span in instance.spans if span.value)
        self.digest = instances.digest(self.instances)
        self._k = min(settings.k, len(self.instances))
        if settings.selection == "nearest":
            self._faiss = require("faiss", "icl")
            encoder = require("sentence_transformers", "icl").SentenceTransformer
            folder = hub.fetch(settings.encoder)
            self._encoder = encoder(str(folder), local_files_only=True)
            self._index = self._load_index(folder)

    def choose(self, queries: Sequence[Instance]) -> list[list[Instance]]:
        """For each query, its examples in ascending distance."""
        if self._settings.selection == "nearest" and self._k and queries:
            _, rows = self._index.search(self._embed(queries), self._k)
            return [[self.instances[index] for index in row] for row in rows]
        # Seeded by the sentence, so that the draw doesn't depend on what else is in the batch.
        seeds = (View(query.text).text if self._settings.selection == "random" else "" for query in queries)
        return [random.Random(f"{self._settings.seed}/{seed}").sample(self.instances, self._k) for seed in seeds]

    def _embed(self, batch: Sequence[Instance]) -> Any:
        texts = [View(instance.text).text for instance in batch]
        return self._encoder.encode(texts, normalize_embeddings=True, show_progress_bar=False)

    def _load_index(self, encoder: Path) -> Any:
        """The saved index for this pool and encoder, built first if there is none that can be read."""
        folder = self._settings.index or resources.cache("indexes")
        name = hashlib.sha256(json.dumps([str(encoder.resolve()), self.digest]).encode()).hexdigest()[:32]
        path = folder / f"v{_INDEX_VERSION}-{name}.faiss"
        try:
            return self._faiss.read_index(str(path))
        except RuntimeError:
            vectors = self._embed(self.instances)
        index = self._faiss.IndexFlatIP(vectors.shape[1])
        index.add(vectors)
        # Text can be recovered from embeddings.
        with corpus.staged_file(path, private=True) as file:
            file.write(self._faiss.serialize_index(index).tobytes())
        return index

"""Holds some of the labelled notes out of training. Every kind of model holds out the same ones."""

import random
from dataclasses import replace
from pathlib import Path

from llmdeid import corpus
from llmdeid.document import Document
from llmdeid.train.recipe import Data

_MOST_VALIDATION_DOCUMENTS = 100


def split(data: Data, source: Path, seed: int) -> tuple[list[Document], list[Document]]:
    """The documents to learn from, and those to validate on. A patient's notes stay together."""
    documents = list(corpus.read(source, options=corpus.ReadOptions(answers=data.answers)))
    if data.validation:
        held = list(corpus.read(data.validation))
    else:
        owners = [document.patient_id or index for index, document in enumerate(documents)]
        distinct = list(dict.fromkeys(owners))
        share = min(data.validation_share, _MOST_VALIDATION_DOCUMENTS / max(len(documents), 1))
        chosen = set(random.Random(seed).sample(distinct, int(len(distinct) * share)))
        held = [document for document, owner in zip(documents, owners, strict=True) if owner in chosen]
        documents = [document for document, owner in zip(documents, owners, strict=True) if owner not in chosen]
    return documents, [replace(document, id=str(index)) for index, document in enumerate(held)]

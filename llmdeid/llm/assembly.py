"""Puts a recognizer together from a pipeline's settings."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llmdeid.errors import LlmdeidError
from llmdeid.llm import hub
from llmdeid.llm.backends import Backend
from llmdeid.llm.manifest import Manifest, Segmentation, digest, model_folder
from llmdeid.llm.prompt import Dialect, Template, spell_labels
from llmdeid.llm.recognizer import LlmRecognizer
from llmdeid.llm.retrieval import Pool
from llmdeid.llm.settings import ModelSettings

_PYTHIA_CONTEXT = 2048


@dataclass(frozen=True)
class Assembled:
    recognizer: LlmRecognizer
    label_map: dict[str, str]
    hashes: dict[str, str]


def tuned(settings: ModelSettings) -> Assembled:
    """The recognizer of a model folder."""
    folder = model_folder(settings.model)
    manifest = Manifest.load(folder)
    if settings.backend.kind == "vllm" and manifest.weights == "adapter":
        raise LlmdeidError(f"vLLM needs merged weights. Make them with: llmdeid export {settings.model} -o MERGED")
    if settings.backend.chat:
        raise LlmdeidError("backend.chat is for few-shot models: a tuned model needs its own prompt, exactly.")
    from llmdeid.llm import weights

    tokenizer = weights.tokenizer_of(folder, manifest, settings.base)
    dialect = manifest.dialect(tokenizer)
    backend = _backend(
        settings, dialect, folder, lambda gpu: weights.load_merged(folder, manifest, tokenizer, settings.base, gpu)
    )
    recognizer = LlmRecognizer(backend, dialect, manifest.segmentation, max_tokens=settings.max_tokens)
    return Assembled(recognizer, manifest.label_map, {"model": digest(folder)})


def few_shot(settings: ModelSettings) -> Assembled:
    """A pretrained model, prompted with examples. A server's model need not be on this machine."""
    template = Template.load(settings.examples.prompt)
    pool = Pool(settings.examples)
    hashes = {"pool": pool.digest}
    folder, tokenizer = None, None
    if settings.backend.kind != "openai":
        from llmdeid.llm import weights

        folder = hub.fetch(settings.model)
        tokenizer = weights.load_tokenizer(folder)
        hashes["model"] = folder.name
    elif template.short_labels:
        raise LlmdeidError("A template with short_labels needs the tokenizer, which a server does not share.")
    chat = settings.backend.chat if tokenizer is None else bool(tokenizer.chat_template)
    dialect = Dialect(template, spell_labels(pool.labels, template, tokenizer, {}), pool.valued, chat, tokenizer)
    backend = _backend(settings, dialect, folder, lambda gpu: weights.load_for_inference(folder, gpu))
    recognizer = LlmRecognizer(backend, dialect, Segmentation(), examples=pool.choose, max_tokens=settings.max_tokens)
    return Assembled(recognizer, {}, hashes)


def _backend(settings: ModelSettings, dialect: Dialect, folder: Any, load: Callable[[bool], Any]) -> Backend:
    kind = settings.backend.kind
    if kind == "transformers":
        import torch

        from llmdeid.llm.backends.local import LocalBackend
        from llmdeid.llm.grounding import Grammar

        grounded = settings.decoding != "free" and Grammar.suits(dialect)
        if settings.decoding == "grounded" and not grounded:
            raise LlmdeidError("Grounded decoding needs a byte-level tokenizer and closed_lines; set decoding=free.")
        grammar = Grammar(dialect, settings.threshold) if grounded else None
        return LocalBackend(load(torch.cuda.is_available()), dialect, grammar, settings.backend.context)
    if settings.decoding == "grounded":
        raise LlmdeidError("Only the transformers backend has grounded decoding; set decoding=free.")
    context = settings.backend.context or _context_of(folder)
    if kind == "vllm":
        from llmdeid.llm.backends.vllm import VllmBackend

        return VllmBackend(folder, settings.backend, dialect, context)
    from llmdeid.llm.backends.remote import RemoteBackend

    return RemoteBackend(settings.backend, dialect, context)


def _context_of(folder: Path | None) -> int:
    if folder is None or not (folder / "config.json").is_file():
        return _PYTHIA_CONTEXT
    return int(json.loads((folder / "config.json").read_bytes()).get("max_position_embeddings", _PYTHIA_CONTEXT))

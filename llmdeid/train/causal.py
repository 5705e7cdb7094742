"""Tunes a causal language model to write answers, or to mark tokens through a head."""

import functools
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from llmdeid.document import Document, Span
from llmdeid.errors import LlmdeidError
from llmdeid.models import hub, weights
from llmdeid.models.generative.backends.local import LocalBackend
from llmdeid.models.generative.grounding import AnswerGrammar
from llmdeid.models.generative.prompt import Template, spell_labels
from llmdeid.models.generative.recognizer import LlmRecognizer
from llmdeid.models.generative.seq2seq import abbreviate
from llmdeid.models.manifest import FILE, Base, LmManifest, Segmentation, model_folder
from llmdeid.models.settings import ModelSettings
from llmdeid.models.tagging.gate import SentenceGate
from llmdeid.models.tagging.head import Head, TorchScorer
from llmdeid.models.tagging.marks import Cutoffs
from llmdeid.models.tagging.recognizer import TaggingRecognizer
from llmdeid.text.instances import Instance
from llmdeid.train import adapt, augment, batches, callbacks, checkpoints, cpu, gate, loss, model, ranks, trainer
from llmdeid.train.recipe import LmRecipe
from llmdeid.train.run import TrainingRun, find, say

# A character is at most four tokens, and Pythia reads 2,048.
_LONGEST_TAGGED = 500
# The last steps see the whole vocabulary, which free generation has to choose from.
_SAMPLED_SHARE_OF_STEPS = 0.9


def check(recipe: LmRecipe) -> None:
    for template in (recipe.prompt, *recipe.augment.templates):
        Template.load(template)
    model.lora_config(recipe.lora)
    if first := recipe.first_stage():
        check(first)


def train(run: TrainingRun, recipe: LmRecipe) -> None:
    adapted = model_folder(recipe.model.start_from) if recipe.model.start_from else None
    first = recipe.first_stage()
    is_main = _fit(run, recipe, _first_model(run, recipe, first) if first else adapted)
    model.release()
    if adapted and is_main:
        adapt.conclude(run, adapted)


def _first_model(run: TrainingRun, recipe: LmRecipe, stage: LmRecipe) -> Path:
    """Train or resume the first stage. Its model lies among the run's checkpoints, and goes with them."""
    folder = run.output / checkpoints.FIRST_STAGE
    if not (folder / FILE).exists():
        # This also finds a fault in the second stage's settings before the first has run.
        if trainer.begin(run, recipe).should_save:
            run.stamp.begin(run.output)
        say("The first of two stages")
        corpora = [([note], run.weights[note.id]) for note in run.documents]
        _fit(TrainingRun(stage, folder, corpora, run.validation or None, run.callbacks), stage, None)
    ranks.meet()
    say("The second of two stages")
    return folder


def _fit(run: TrainingRun, recipe: LmRecipe, earlier: Path | None) -> bool:
    """Returns whether this is the process that wrote the model."""
    shares = augment.shares(run.instances, recipe.data, run.weights, recipe.augment.rare_labels)
    if earlier and recipe.model.start_from:
        shares += adapt.further(run, earlier, sum(share for _, share in shares))
    args = trainer.begin(run, recipe)
    if recipe.chain > 1:
        if args.deepspeed_plugin or model.is_fsdp():
            raise LlmdeidError("A chain does not train under DeepSpeed or FSDP. Use the single or ddp file.")
        run.callbacks = [*run.callbacks, callbacks.Chain(recipe.chain)]
    trainer.fit(run, recipe, args, _course(run, recipe, args, earlier, shares))
    return bool(args.should_save)


def _course(
    run: TrainingRun, recipe: LmRecipe, args: Any, earlier: Path | None, shares: list[tuple[Instance, float]]
) -> trainer.Course:
    manifest, base, tokenizer = _describe(run, recipe, earlier)
    dialect, tagging = manifest.dialect(tokenizer), bool(manifest.tagging_layers)
    if tagging:
        _check_tagging(manifest, tokenizer, args)
    tuned = model.build(recipe, manifest, base, earlier if earlier != base else None, tokenizer, args.device)
    plain = tuned.get_base_model() if hasattr(tuned, "get_base_model") else tuned
    head: Any = None
    if tagging:
        # As a part of the model, the head is optimised with the rest. It has a file of its own.
        width = tuned.config.get_text_config().hidden_size
        head = tuned.tagging_head = Head(width, len(manifest.labels)).to(args.device)
        plain._keys_to_ignore_on_save = {f"tagging_head.{name}" for name in head.state_dict()}
        if earlier:
            head.load(earlier)
    sentence_gate = None
    if recipe.gate:
        say("Training the gate")
        sentence_gate = gate.train(run.instances, dialect, plain.get_input_embeddings().weight, args.seed)
    elif earlier and manifest.gate:
        sentence_gate = gate.widen(SentenceGate.load(earlier), run.instances, dialect, manifest.gate)
    if args.device.type == "cpu" and not args.deepspeed_plugin:
        cpu.speed_up(tuned)

    encode = loss.marked if tagging else loss.answered
    vary = augment.Variation(run.instances, recipe.augment, manifest.label_map)
    prompts = [manifest.template.prompt, *(Template.load(name).prompt for name in recipe.augment.templates)]
    wordings = [replace(dialect, template=dialect.template.model_copy(update={"prompt": each})) for each in prompts]
    held = augment.shares(run.prepare(run.held_out(manifest.labels))[0], recipe.data, run.weights)
    packs = functools.cache(lambda wrapped: batches.keeps_apart(wrapped, args.device))
    threshold = manifest.threshold or ModelSettings().threshold

    def show(instance: Instance, draw: random.Random) -> batches.Example:
        return encode(vary(instance, draw), draw.choice(wordings))

    def loss_of(wrapped: Any, examples: list[batches.Example], done: float) -> torch.Tensor:
        batch = batches.pack(examples, args.device, packs(wrapped))
        if tagging:
            return loss.mark_loss(wrapped, plain, batch, head)
        sampled = recipe.sampled_tokens if done < _SAMPLED_SHARE_OF_STEPS else None
        return loss.answer_loss(wrapped, plain, batch, sampled)

    def spans_in(documents: Sequence[Document]) -> list[Sequence[Span]]:
        if tagging:
            scorer, longest = TorchScorer(plain, head), manifest.segmentation.max_chars
            return find(TaggingRecognizer(scorer, dialect, longest, Cutoffs.at(threshold)), documents)
        with ranks.generating(plain, tuned) as writer:
            backend = LocalBackend(writer, dialect, threshold if AnswerGrammar.suits(dialect) else None)
            return find(LlmRecognizer(backend, dialect, manifest.segmentation), documents)

    def save(folder: Path) -> None:
        tokenizer.save_pretrained(folder)
        for part in filter(None, (head, sentence_gate)):
            part.save(folder)
        if manifest.weights == "adapter":
            model.name_base(folder, manifest.base)

    epochs = batches.Epochs(shares, show, args.seed), batches.Epochs(held, lambda x, _: encode(x, dialect), args.seed)
    return trainer.Course(tuned, manifest, *epochs, loss_of, spans_in, save, head.load if tagging else lambda _: None)


def _describe(run: TrainingRun, recipe: LmRecipe, earlier: Path | None) -> tuple[LmManifest, Path, Any]:
    """The manifest of the model to be, the folder of the weights that it starts from, and its tokenizer."""
    if earlier:
        start = LmManifest.load(earlier)
        if recipe.tagging_layers not in (None, start.tagging_layers):
            raise LlmdeidError(f"tagging_layers carries over from {earlier}, and can't be changed. Set it to null.")
        base, tokenizer = start.base_folder(earlier), weights.load_tokenizer(start.tokenizer_folder(earlier))
        if start.weights == "full":
            origin = start.base if recipe.method == "full" else Base(name=str(earlier.resolve()))
            start = start.model_copy(update={"base": origin, "reset_queries": ()})
    else:
        name = recipe.model.name
        base = hub.fetch(name, recipe.model.revision)
        tokenizer, template = weights.load_tokenizer(base), Template.load(recipe.prompt)
        tokenizer.add_tokens(list(template.added_tokens), special_tokens=True)
        chat = bool(tokenizer.chat_template) if recipe.model.chat is None else recipe.model.chat
        if chat and not tokenizer.chat_template:
            raise LlmdeidError(f"model.chat is set, but {name} has no chat template.")
        origin = Base(name=str(base.resolve())) if Path(name).is_dir() else Base(name=name, revision=base.name)
        start = LmManifest(
            weights="full",
            base=origin,
            template=template,
            chat=chat,
            labels={},
            tagging_layers=recipe.tagging_layers,
            reset_queries=recipe.model.reset_queries,
        )
    known = start.labels
    if run.checkpoint and start.template.short_labels and checkpoints.RunStamp.load(run.output).version == 1:
        known = known | abbreviate([label for label in run.labels if label not in known], tokenizer)
    valued = {span.label for example in run.instances for span in example.spans if span.value} | set(start.valued)
    update = {
        "weights": "full" if recipe.method == "full" else "adapter",
        "four_bit": recipe.method == "qlora",
        "segmentation": Segmentation(max_chars=recipe.data.max_chars, window=recipe.data.window),
        "labels": spell_labels(run.labels, None if start.tagging_layers else start.template, tokenizer, known),
        "valued": tuple(sorted(valued)) if recipe.data.values and not start.tagging_layers else (),
        "label_map": start.label_map | recipe.data.label_map,
        **recipe.model_dump(include={"gate", "screen", "threshold"} & recipe.model_fields_set),
    }
    return start.model_copy(update=update), base, tokenizer


def _check_tagging(manifest: LmManifest, tokenizer: Any, args: Any) -> None:
    if args.deepspeed_plugin or model.is_fsdp():
        raise LlmdeidError("A tagging model does not train under DeepSpeed or FSDP. Use the single or ddp file.")
    if manifest.segmentation.window or manifest.template.added_tokens:
        raise LlmdeidError("A tagging model reads bare sentences. Set data.window=0 and prompt=compact.")
    if manifest.segmentation.max_chars > _LONGEST_TAGGED:
        raise LlmdeidError(f"For a tagging model, set data.max_chars to {_LONGEST_TAGGED} or less.")
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise LlmdeidError("A tagging model needs a tokenizer that gives offsets: one with a tokenizer.json.")

"""Generation with a transformers model in this process."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from llmdeid.llm.backends import Reply, Request
from llmdeid.llm.grounding import Grammar, GroundedAnswer
from llmdeid.llm.prompt import Dialect

_MAX_ROWS, _BATCH_TOKENS = 256, 6144


class LocalBackend:
    """Batches prompts of like length by their token count, and drops each row as its answer ends.

    With a grammar, answers are grounded, and only the allowed rows of the output layer are computed.
    """

    def __init__(
        self, model: Any, dialect: Dialect, grammar: Grammar | None = None, context: int | None = None
    ) -> None:
        self.context: int = context or getattr(model.config.get_text_config(), "max_position_embeddings", 2048)
        self._body = model.base_model
        self._head = model.get_output_embeddings()
        self._device = model.device
        self._dialect = dialect
        self._grammar = grammar
        if grammar:
            self._output_rows = self._head.weight.detach().float().cpu().numpy()
            bias = getattr(self._head, "bias", None)
            self._output_bias = (
                np.zeros(len(self._output_rows)) if bias is None else bias.detach().float().cpu().numpy()
            )
        # transformers renamed this argument, and vLLM holds some users to a release from before that.
        self._cache_name = "cache" if "cache" in inspect.signature(self._body.forward).parameters else "past_key_values"

    def complete(self, requests: Sequence[Request]) -> list[Reply]:
        prompts = [self._dialect.encode_prompt(request.prompt) for request in requests]
        replies = [Reply(finished=False)] * len(requests)
        for batch in self._batches([len(prompt) for prompt in prompts]):
            for row, reply in self._generate([prompts[i] for i in batch], [requests[i] for i in batch]):
                replies[batch[row]] = reply
        return replies

    def _batches(self, lengths: list[int]) -> Iterator[list[int]]:
        batch: list[int] = []
        for index in sorted(range(len(lengths)), key=lengths.__getitem__):
            too_big = len(batch) == _MAX_ROWS or (len(batch) + 1) * lengths[index] > _BATCH_TOKENS
            if batch and (too_big or lengths[index] > 1.3 * lengths[batch[0]] + 4):
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch

    @torch.no_grad()
    def _generate(self, prompts: list[list[int]], requests: list[Request]) -> list[tuple[int, Reply]]:
        """The rows whose answers ended within their limits."""
        width = max(map(len, prompts))
        ids = torch.tensor([[0] * (width - len(prompt)) + prompt for prompt in prompts], device=self._device)
        mask = torch.tensor(
            [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts], device=self._device
        )
        positions = (mask.cumsum(1) - 1).clamp(min=0)
        answers: list[Any] = [
            GroundedAnswer(self._grammar, request.source) if self._grammar else _FreeAnswer(self._dialect)
            for request in requests
        ]
        rows, cache, step = list(range(len(prompts))), None, 0
        while rows:
            output = self._body(
                input_ids=ids, attention_mask=mask, position_ids=positions, use_cache=True, **{self._cache_name: cache}
            )
            tokens = self._advance([answers[row] for row in rows], output.last_hidden_state[:, -1])
            step += 1
            alive = [i for i, row in enumerate(rows) if answers[row].reply is None and step < requests[row].max_tokens]
            keep = torch.tensor(alive, dtype=torch.long, device=self._device)
            cache = output[self._cache_name]
            if len(alive) < len(rows):
                cache.reorder_cache(keep)
                rows = [rows[i] for i in alive]
            ids = torch.tensor(tokens, device=self._device)[keep, None]
            mask = torch.nn.functional.pad(mask[keep], (0, 1), value=1)
            positions = positions[keep, -1:] + 1
        return [(row, answer.reply) for row, answer in enumerate(answers) if answer.reply is not None]

    def _advance(self, answers: list[Any], hidden: torch.Tensor) -> list[int]:
        """Give each answer its next token."""
        if not hidden.isfinite().all():
            # The arg max of NaN is token 0, Pythia's end token, which would read as "nothing here".
            for answer in answers:
                answer.reply = Reply(finished=False, failed=True)
            return [0] * len(answers)
        if not self._grammar:
            tokens: list[int] = self._head(hidden).argmax(-1).tolist()
            for answer, token in zip(answers, tokens, strict=True):
                answer.take(token)
            return tokens
        tokens = []
        for answer, state in zip(answers, hidden.float().cpu().numpy(), strict=True):
            allowed = answer.allowed()
            # einsum stays on this thread, where a BLAS call would wake a second pool to fight torch's.
            logits = np.einsum("th,h->t", self._output_rows[allowed], state) + self._output_bias[allowed]
            tokens.append(answer.choose(allowed, logits))
        return tokens


class _FreeAnswer:
    def __init__(self, dialect: Dialect) -> None:
        self.reply: Reply | None = None
        self._tokens: list[int] = []
        self._decode = dialect.tokenizer.decode
        self._stop_ids, self._stop_text = dialect.stop_ids, dialect.stop_text

    def take(self, token: int) -> None:
        if token in self._stop_ids:
            self.reply = Reply(self._decode(self._tokens))
            return
        self._tokens.append(token)
        if self._stop_text and self._stop_text in (text := self._decode(self._tokens)):
            self.reply = Reply(text.partition(self._stop_text)[0])

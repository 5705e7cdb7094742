"""The training loss, without the work that it doesn't need.

At 70M the output layer outweighs the rest of the model, so it runs on answer positions only, and may run on a sample
of the vocabulary.
"""

import math
from typing import Any

import torch
from torch.nn import functional

from llmdeid.train.batches import IGNORED


def answer_loss(model: Any, head: Any, batch: dict[str, torch.Tensor], sampled_tokens: int | None) -> torch.Tensor:
    """The mean cross-entropy of a packed batch. `head` is the model's output layer.

    With `sampled_tokens`, the softmax covers every token in the batch, and that many others that stand for the rest.
    """
    scored = batch["labels"] != IGNORED
    labels = batch["labels"][scored]
    whole = head.forward

    def narrowed(hidden: torch.Tensor) -> torch.Tensor:
        nonlocal labels
        if sampled_tokens is None:
            return whole(hidden[scored])
        rows, weights = _sample(torch.cat([batch["input_ids"].flatten(), labels]), len(head.weight), sampled_tokens)
        labels = torch.searchsorted(rows, labels)
        if getattr(head, "bias", None) is not None:
            weights = weights + head.bias[rows]
        return functional.linear(hidden[scored], head.weight[rows]) + weights

    # The model's own forward pass still runs, so the wrappers of DDP and DeepSpeed see what they expect.
    head.forward = narrowed
    try:
        logits = model(input_ids=batch["input_ids"], position_ids=batch["position_ids"], use_cache=False).logits
    finally:
        del head.forward
    return functional.cross_entropy(logits.float(), labels)


def _sample(present: torch.Tensor, size: int, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Sorted token ids, and the log of how many tokens each stands for."""
    share = min(count / size, 1)
    weights = torch.full((size,), -math.log(share), device=present.device)
    chosen = torch.rand(size, device=present.device) < share
    chosen[present], weights[present] = True, 0
    rows = chosen.nonzero().flatten()
    return rows, weights[rows]

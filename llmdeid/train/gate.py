"""Trains a gate. Its token vectors are a function of the base model's embeddings, so they cover unseen names too."""

import random
from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from llmdeid.instances import Instance
from llmdeid.llm.gate import REACH, Gate
from llmdeid.llm.prompt import Dialect
from llmdeid.view import View

_VECTOR, _HIDDEN = 24, 64
_STEPS, _SENTENCES = 3000, 48
_PADDING = -1


def train(instances: Sequence[Instance], dialect: Dialect, embeddings: torch.Tensor, seed: int) -> Gate:
    torch.manual_seed(seed)
    draw = random.Random(seed)
    embeddings = (embeddings - embeddings.mean(0)) / embeddings.std()
    project = nn.Sequential(nn.Dropout(0.2), nn.Linear(embeddings.shape[1], 96), nn.ReLU(), nn.Linear(96, _VECTOR))
    window, output = nn.Linear((2 * REACH + 1) * _VECTOR, _HIDDEN), nn.Linear(_HIDDEN, 1)
    optimizer = torch.optim.AdamW(nn.ModuleList([project, window, output]).parameters(), 3e-3, weight_decay=0.1)
    steps = min(_STEPS, max(len(instances) // 8, 200))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        # One long row, with a gap between sentences that no window can see across.
        row = [(_PADDING, False)] * REACH
        for instance in draw.choices(instances, k=_SENTENCES):
            row += [*_marked(instance, dialect), *[(_PADDING, False)] * REACH]
        tokens, inside = torch.tensor(row).T
        real = tokens != _PADDING
        distinct, places = tokens.unique(return_inverse=True)
        vectors = project(embeddings[distinct])[places] * real[:, None]
        windows = vectors.unfold(0, 2 * REACH + 1, 1).transpose(1, 2).flatten(1)
        logits = output(window(windows).relu()).flatten()[real[REACH:-REACH]]
        functional.binary_cross_entropy_with_logits(logits, inside[real].float()).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    parts = project.eval()(embeddings), window.weight, window.bias, output.weight[0], output.bias
    return Gate(*(part.detach().numpy() for part in parts))


def _marked(instance: Instance, dialect: Dialect) -> list[tuple[int, bool]]:
    """Each token of a sentence, and whether it is in a span."""
    view = View(instance.text)
    tokens = dialect.tokenizer(f" {view.text}", add_special_tokens=False, return_offsets_mapping=True)
    lasts = (view.original(end - 2, end - 1)[0] if end > 1 else -1 for _, end in tokens["offset_mapping"])
    inside = (any(span.start <= last < span.end for span in instance.spans) for last in lasts)
    return list(zip(tokens["input_ids"], inside, strict=True))

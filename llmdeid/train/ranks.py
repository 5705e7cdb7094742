"""Shares validation among processes, also when ZeRO-3 or FSDP has split the weights among them."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any, TypeVar

import torch
from torch import distributed

from llmdeid.errors import require

T = TypeVar("T")
R = TypeVar("R")


def shared(items: Sequence[T], work: Callable[[Sequence[T]], Sequence[R]]) -> list[R]:
    """`work`'s result for each item. Each rank gets as many as any other, with the first ones repeated if need be."""
    if not distributed.is_initialized():
        return list(work(items))
    ranks = distributed.get_world_size()
    even = list(itertools.islice(itertools.cycle(items), len(items) + -len(items) % ranks))
    results: list[Any] = [None] * ranks
    distributed.all_gather_object(results, list(work(even[distributed.get_rank() :: ranks])))
    return [result for turn in zip(*results, strict=True) for result in turn][: len(items)]


def anywhere(flag: bool, device: Any) -> bool:
    """Whether `flag` is true on any rank."""
    if not distributed.is_initialized():
        return flag
    distributed.all_reduce(count := torch.tensor(int(flag), device=device))
    return bool(count)


def meet() -> None:
    """Wait for every rank to get here."""
    if distributed.is_initialized():
        distributed.barrier()


@contextlib.contextmanager
def generating(model: Any, wrapped: Any) -> Iterator[Any]:
    """`model`, for answers whose lengths differ between ranks.

    With split weights, each pass needs every rank. So a rank that has finished runs idle passes until all have, and
    the output layer, which each rank uses when it likes, is a whole copy.
    """
    head, body, device = model.get_output_embeddings(), model.base_model, model.device
    by_fsdp = hasattr(wrapped, "unshard")
    if by_fsdp:
        wrapped.unshard()
        gathered: Any = contextlib.nullcontext()
    elif hasattr(head.weight, "ds_id"):
        gathered = require("deepspeed", "deepspeed").zero.GatheredParameters(list(head.parameters()))
    else:
        yield model
        return
    whole = torch.nn.Linear(1, 1, bias=False)
    with gathered:
        for name in ("weight", "bias"):
            if (part := getattr(head, name, None)) is not None:
                part = part.full_tensor() if hasattr(part, "full_tensor") else part
                setattr(whole, name, torch.nn.Parameter(part.detach().clone()))

    def announce(*_: Any) -> None:
        anywhere(True, device)

    with body.register_forward_pre_hook(announce, prepend=True):
        yield SimpleNamespace(config=model.config, base_model=body, device=device, get_output_embeddings=lambda: whole)
    while anywhere(False, device):
        body(input_ids=torch.zeros((1, 1), dtype=torch.long, device=device), use_cache=False)
    if by_fsdp:
        wrapped.reshard()

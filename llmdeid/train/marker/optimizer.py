"""Muon for an encoder's whole matrices. They are too large to level anew at every step, as LoRA's factors are."""

from typing import Any

import torch

from llmdeid.train.muon import Muon

_STEP = 0.15
"""A step's root mean square over the learning rate."""
_STEPS_APART, _MEMORY, _FAINTEST = 8, 0.7, 1e-3


class LazyMuon(Muon):
    step_size = _STEP

    def matrices_of(self, owner: Any) -> set[torch.Tensor]:
        return {weight for weight in owner.encoder.layers.parameters() if weight.ndim == 2}

    def direction(self, gradient: torch.Tensor, state: dict[str, Any], keep: float) -> torch.Tensor:
        momentum = state["momentum"]
        is_tall = len(momentum) > momentum.shape[1]
        wide = momentum.T if is_tall else momentum
        if state["step"] < _STEPS_APART / 2 or state["step"] % _STEPS_APART == 0:
            state["spread"] = _MEMORY * state.get("spread", 0) + wide @ wide.T
            squares, vectors = torch.linalg.eigh(state["spread"])
            scales = (squares.clamp(min=0) + _FAINTEST * squares.mean() + 1e-30).rsqrt()
            state["leveller"] = (vectors * scales) @ vectors.T
        level = momentum @ state["leveller"] if is_tall else state["leveller"] @ momentum
        return level.div_(level.square().mean().sqrt() + 1e-30)

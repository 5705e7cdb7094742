"""Muon for LoRA's factors. torch's own works in bf16, which most processors only emulate."""

import math
import re
from typing import Any

import torch

NAME = "muon"
_FACTOR = re.compile(r"\.lora_[AB]\.\w+\.weight$")
# A step's root mean square over the learning rate. It is such that one rate suits both this and AdamW.
_STEP = 0.4
# Directions that are this much fainter than the strongest are rounding noise, and are not raised to its level.
_FAINTEST = 1e-3


class Muon(torch.optim.AdamW):
    """Moves a factor equally far along every direction of its gradient's momentum. Other weights get AdamW.

    A few directions of a small Pythia's activations dwarf the rest, and AdamW spends most of each step on those.
    """

    step_size = _STEP

    def __init__(self, groups: list[dict[str, Any]], owner: Any, **settings: Any) -> None:
        super().__init__(groups, **settings)
        self._matrices = self.matrices_of(owner)

    def matrices_of(self, owner: Any) -> set[torch.Tensor]:
        return {weight for name, weight in owner.named_parameters() if _FACTOR.search(name)}

    def direction(self, gradient: torch.Tensor, state: dict[str, Any], keep: float) -> torch.Tensor:
        """A matrix's direction, with a root mean square of 1. The state's momentum has taken in the gradient."""
        return _level(gradient.lerp(state["momentum"], keep).flatten(1).float()).reshape(gradient.shape)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        for group in self.param_groups:
            rate, keep = group["lr"], group["betas"][0]
            for weight in group["params"]:
                if weight.grad is None or weight not in self._matrices:
                    continue
                # AdamW looks for `step` in every state that it loads.
                state = self.state[weight] = self.state[weight] or {"step": 0, "momentum": torch.zeros_like(weight)}
                state["momentum"].lerp_(weight.grad, 1 - keep)
                direction = self.direction(weight.grad, state, keep)
                weight.mul_(1 - rate * group["weight_decay"]).sub_(direction, alpha=rate * self.step_size)
                state["step"] += 1
                weight.grad = None  # AdamW passes over it.
        super().step()


def _level(matrix: torch.Tensor) -> torch.Tensor:
    """The matrix with its singular values made equal, and a root mean square of 1."""
    if len(matrix) > matrix.shape[1]:
        return _level(matrix.T).T
    # This is only as large as LoRA's rank. If it overflows, so does the result, which the trainer reports.
    squares, vectors = torch.linalg.eigh((matrix @ matrix.T).cpu().double().nan_to_num())
    scales = (squares.clamp(min=0) + squares[-1] * _FAINTEST**2 + 1e-30).rsqrt()
    level = ((vectors * scales) @ vectors.T).to(matrix) @ matrix
    moving = int(matrix.any(1).sum()) * matrix.shape[1]  # In a chain, most rows rest.
    return level.mul_(math.sqrt(moving) / (level.norm() + 1e-12))

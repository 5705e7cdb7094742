"""What happens to each label, where that differs from the mode."""

from pathlib import Path
from typing import Literal, Self

import pydantic

from llmdeid import resources
from llmdeid.config import Settings, read_yaml, validate
from llmdeid.labels import LABELS

Mode = Literal["surrogate", "tag", "mask"]
Action = Literal["keep", "tag", "mask", "surrogate", "year"]


class Policy(Settings):
    version: Literal[1] = 1
    mode: Mode | None = None
    """Takes the place of the run's mode."""
    labels: dict[str, Action] = pydantic.Field(default_factory=dict)
    custom_labels: dict[str, Literal["keep", "tag", "mask"]] = pydantic.Field(default_factory=dict)
    """A corpus's own labels. They are kept apart so that a misspelt default label is an error."""
    pseudonyms: bool = True
    """False forbids ids that derive from an identifier."""

    @classmethod
    def load(cls, name: str | Path) -> "Policy":
        """A bundled policy, or the one in a YAML file."""
        path = resources.locate(name, "recipes/policies", "policy")
        return validate(cls, read_yaml(path), path)

    @pydantic.model_validator(mode="after")
    def _check_labels(self) -> Self:
        for label, action in self.labels.items():
            if label not in LABELS:
                raise ValueError(
                    f"labels: '{label}' is not one of {', '.join(LABELS)}. A corpus's own go under custom_labels"
                )
            if action == "year" and label not in ("DATE", "TIME"):
                raise ValueError(f"labels.{label}: only DATE and TIME can be reduced to a year")
            if action == "surrogate" and label in ("DURATION", "SET"):
                raise ValueError(f"labels.{label}: this label has no surrogates; choose keep, tag or mask")
        if misplaced := sorted(set(self.custom_labels) & set(LABELS)):
            raise ValueError(f"custom_labels: {', '.join(misplaced)} is a default label, and goes under labels")
        return self

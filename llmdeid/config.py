"""Strict, typed YAML: an unknown key fails, and an error names the file and the key but never a value."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import pydantic
import yaml

from llmdeid.errors import LlmdeidError


class Settings(pydantic.BaseModel):
    """The base of every recipe, pipeline, policy and manifest."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, defer_build=True)


S = TypeVar("S", bound=pydantic.BaseModel)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Reads 5e-4 as a number, as YAML 1.2 does, and refuses a key given twice, which would drop a setting."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise _RepeatedKey(problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _RepeatedKey(yaml.MarkedYAMLError):
    pass


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), "-+0123456789")


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML or JSON file, saved as UTF-8 or UTF-16."""
    try:
        data = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise LlmdeidError(f"Can't read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        # PyYAML's own message quotes the line, which may hold a name from a deny list.
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        repeated = isinstance(error, _RepeatedKey)
        problem = "a key is given twice" if repeated else "not valid YAML; check indentation, tabs and quotes"
        raise LlmdeidError(f"{path}{line}: {problem}.") from None
    except yaml.YAMLError:
        raise LlmdeidError(f"{path}: not readable as text. Save it as UTF-8.") from None
    if not isinstance(data, dict):
        raise LlmdeidError(f"{path}: expected `key: value` lines.")
    return data


def merge(*layers: dict[str, Any]) -> dict[str, Any]:
    """The layers as one, each outranking those before it, at every depth."""
    merged: dict[str, Any] = {}
    for key, value in (item for layer in layers for item in layer.items()):
        below = merged.get(key)
        merged[key] = merge(below if isinstance(below, dict) else {}, value) if isinstance(value, dict) else value
    return merged


def override(data: dict[str, Any], assignments: Iterable[str]) -> dict[str, Any]:
    """Apply `a.b=value` assignments in place. Values are read as YAML."""
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals or not key:
            raise LlmdeidError(f"--set takes key=value, as in trainer.max_steps=20; '{key}' is not of that form.")
        *parents, last = key.split(".")
        section = data
        for parent in parents:
            if section.get(parent) is None:
                section[parent] = {}
            section = section[parent]
            if not isinstance(section, dict):
                raise LlmdeidError(f"--set {key}: '{parent}' is a single value, and has no keys of its own.")
        try:
            section[last] = yaml.load(text, _Loader)
        except (yaml.YAMLError, UnicodeError):
            section[last] = text
    return data


def validate(kind: type[S], data: Any, origin: str | Path) -> S:
    """Check `data` against a settings class. `origin` says where it came from, for the error."""
    try:
        return kind.model_validate(data)
    except pydantic.ValidationError as error:
        problems = "; ".join(_describe(problem["loc"], problem["type"], problem["msg"]) for problem in error.errors())
        raise LlmdeidError(f"{origin}: {problems}.") from None


def _describe(location: tuple[int | str, ...], kind: str, message: str) -> str:
    key = ".".join(map(str, location))
    if kind == "extra_forbidden":
        return f"unknown key '{key}'"
    if key == "version" and kind == "literal_error":
        return "this format version is not known to this release; upgrade llmdeid, or remove quotes from the number"
    message = message.removeprefix("Value error, ")
    return f"{key}: {message}" if key else message


def anchor(data: dict[str, Any], folder: Path, keys: Iterable[str]) -> None:
    """Make the dotted `keys` of a file's settings point into its `folder`, where they name something there."""
    for key in keys:
        *parents, last = key.split(".")
        section: Any = data
        for parent in parents:
            section = section.get(parent) if isinstance(section, dict) else None
        if isinstance(section, dict) and isinstance(section.get(last), str) and (folder / section[last]).exists():
            section[last] = str(folder / section[last])

"""The word lists beside this file, and the pieces that patterns are built from."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from llmdeid.temporal.patterns import regex


def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


WORDS = load("words")
CUES = {name: frozenset(words.split()) for name, words in load("cues").items()}
NAMES = {kind: [entry.split(",") for entry in entries.split()] for kind, entries in WORDS["names"].items()}
MONTHS = {name: number for language in ("en", "es") for number, row in enumerate(NAMES[language], 1) for name in row}
WEEKDAYS = {name: number for number, row in enumerate(NAMES["weekdays"]) for name in row}

# A word also ends where a lost line break glued it to a capital, as in "tomorrowMACROSCOPIC".
END = r"(?-i:(?![a-z])(?!(?<=[A-Z])[A-Z](?![a-z])))"
# Spaces within a mention, or one line wrap. Every repeat is bounded, which keeps matching linear.
GAP = r"(?: {0,2}\r?\n[ \t]{0,12}| {1,3})"
TOKEN = regex(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_PLAIN = {
    **dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f\u3000", " "),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("‘’ʼ´", "'"),
    **dict(zip("０１２３４５６７８９／．：⁄ñí", "0123456789/.:/ni", strict=True)),
}
_TYPOGRAPHIC = regex(f"[{''.join(_PLAIN)}]")


def plain(text: str) -> str:
    """The text with typographic spaces, dashes, quotes and digits made ASCII. Offsets are unchanged."""
    return text if text.isascii() else _TYPOGRAPHIC.sub(lambda match: _PLAIN[match[0]], text)


def pattern(source: str) -> re.Pattern[str]:
    return regex(source, re.IGNORECASE | re.ASCII)


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of some plain words, the longest first."""
    return "(?:" + "|".join(sorted(set(words), key=lambda word: (-len(word), word))) + ")"

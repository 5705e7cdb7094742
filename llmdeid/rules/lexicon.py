"""The word lists in lists/, and how much a word looks like a name.

A .txt list has `[section]` lines, each followed by entries with commas between them. Case and punctuation within an
entry don't count. Lists load on first use.
"""

import gzip
import re
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path

FOLDER = Path(__file__).parent / "lists"
_WORD = re.compile(r"[a-z]+|[0-9]+")
_MEDICAL_ENDING = re.compile(
    r"(?:ectom(?:y|ies)|[os]tomy|plasty|scop(?:y|ic)|graphy|ogram|itis|osis|iasis|pathy|a?emia|plasia|algia|uria|penia"
    r"|olog(?:y|ic|ist|ical)|(?:cin|sarc|en|an|li|ph|yt|st|mat|gi)omas?|cyt(?:es?|ic)|(?:[aci]t|s)ions?|ically|atous|oid"
    r"|mab|tinib|pril|sartan|olol|statin|azole|[my]cin|cillin|oxacin|dipine|parin|azepam|oxetine|platin|taxel|sone|olone"
    r"|amide|idine|amine|triptan|gliptin|flozin|xaban|caine|odone|cycline|apine|ional|ular|aneous|eal|ness|ment)$"
)


class Likeness(IntEnum):
    """How much a word looks like a name, leaving aside its case and context."""

    NEVER = 0
    WORD = 1
    AMBIGUOUS = 2
    """A listed name that is also a common word."""
    UNKNOWN = 3
    NAME = 4


@cache
def sections(name: str) -> dict[str, frozenset[str]]:
    """Every section of a written list."""
    lines = (FOLDER / f"{name}.txt").read_text("utf-8").split("\n")
    found: dict[str, set[str]] = {}
    for line in lines:
        if line.startswith("["):
            entries = found.setdefault(line.strip("[]"), set())
        elif line and not line.startswith("#"):
            entries.update(" ".join(_WORD.findall(entry)) for entry in line.lower().split(",") if entry.strip())
    return {section: frozenset(entries) for section, entries in found.items()}


@cache
def derived(name: str) -> frozenset[str]:
    """A list that derive_lists.py wrote."""
    return frozenset(gzip.decompress((FOLDER / f"{name}.txt.gz").read_bytes()).decode().split("\n"))


@cache
def words(section: str) -> frozenset[str]:
    return sections("words")[section]


def is_given(key: str) -> bool:
    return key in derived("given_names") or key in words("given name")


def is_surname(key: str) -> bool:
    return key in derived("surnames") or key in words("surname")


def is_listed(key: str) -> bool:
    return is_given(key) or is_surname(key)


def is_everyday(key: str) -> bool:
    """Whether notes use the word far more often in its ordinary sense than as a name."""
    return key in derived("everyday_words") or key in words("ordinary") or key in words("function")


def is_medical(key: str) -> bool:
    return key in words("medical") or (len(key) > 6 and _MEDICAL_ENDING.search(key[-12:]) is not None)


@lru_cache(maxsize=50_000)
def likeness(key: str) -> Likeness:
    if not key[:1].isalpha() or key in words("function") or key in words("never") or key in words("medical"):
        return Likeness.NEVER
    common = is_everyday(key) or key in derived("common_words")
    if is_listed(key):
        return Likeness.AMBIGUOUS if common else Likeness.NAME
    if is_medical(key):
        # A surname can end as a drug or a disease does.
        return Likeness.NEVER if common or key in derived("rare_words") else Likeness.WORD
    if common or key in derived("rare_words") or (key.isascii() and (len(key) < 3 or not re.search("[aeiouy]", key))):
        return Likeness.WORD
    return Likeness.UNKNOWN

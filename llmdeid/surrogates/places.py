"""Fake places, institutions and jobs. Places come from the locale's country, or from the US if it has no list."""

import re
from functools import cache
from typing import Any

from llmdeid.config import read_yaml
from llmdeid.surrogates import codes
from llmdeid.surrogates.draws import DATA, WORD, Draws, cased_like, fold, word_list

_DEFAULT_KIND = {"HOSPITAL": "Hospital", "ORGANIZATION": "Group", "DEPARTMENT": "Ward", "LOCATION-OTHER": "Park"}
_WINGS = ("North", "South", "East", "West")
_NUMBER = re.compile(r"\d+")
# In "Unit 6/118 Bauhinia St", the last number that a word follows.
_HOUSE = re.compile(r"(?<!\d)\d+(?=[A-Za-z]?[\s,]+[^\W\d_]{2})")
_NUMBERED = re.compile(r"\b[^\W_]*\d[^\W_]*")
_PO_BOX = re.compile(r"(?:G?P\.? ?O\.? ?)?Box\s+(?=\d+$)", re.IGNORECASE)


@cache
def _lists() -> dict[str, Any]:
    return read_yaml(DATA / "places.yaml")


@cache
def _professions() -> list[str]:
    return (DATA / "professions.txt").read_text("utf-8").splitlines()


def _region(locale: str | None) -> dict[str, Any]:
    regions = _lists()["regions"]
    return regions.get((locale or "")[-2:].upper(), regions["US"])


def _like(original: str, fake: str | None) -> str | None:
    return fake and cased_like(original, fake)


def city(text: str, draws: Draws, locale: str | None) -> str | None:
    return _like(text, draws.fake(_region(locale)["cities"], "city", fold(text)))


def country(text: str, draws: Draws) -> str | None:
    return _like(text, draws.fake(_lists()["countries"], "country", fold(text)))


def profession(text: str, draws: Draws) -> str | None:
    fake = draws.fake(_professions(), "profession", fold(text))
    return _like(text, fake and fake.capitalize())


def state(text: str, draws: Draws, locale: str | None) -> str | None:
    """Another state, abbreviated if the original is. A state's name and its abbreviation get the same one."""
    states: dict[str, str] = _region(locale)["states"]
    folded = fold(text)
    original = next((short for short, name in states.items() if folded in (fold(short), fold(name))), folded)
    fake = draws.choose([short for short in states if short != original], "state", original)
    return cased_like(text, fake if len(folded) <= 3 else states[fake])


def street(text: str, draws: Draws, locale: str | None) -> str | None:
    """A street address. It is keyed on the first word of the street's name, so that "Rd" and "Road" agree."""
    houses = list(_HOUSE.finditer(text))
    house = houses[-1] if houses else _NUMBER.search(text)
    words = [fold(word) for word in WORD.findall(text, houses[-1].end() if houses else 0) if not word.isdigit()]
    about = next((word for word in words if len(word) > 2), fold(text))
    name = draws.fake(word_list("fake_surname"), "street", about)
    number = codes.code(house[0], draws) if house else ""
    layout = draws.choose(_region(locale)["streets"], "street layout", about)
    return _like(text, name and layout.format(number=number, name=name).strip(", "))


def site(text: str, draws: Draws, label: str) -> str | None:
    """An institution, ward or landmark: a new name, followed by the words that say what kind of place it is."""
    if box := _PO_BOX.match(text):
        return f"{box[0]}{codes.code(text[box.end() :], draws)}"
    words = WORD.findall(_NUMBERED.sub(" ", text))
    kinds = [word for word in words if fold(word) in _lists()["kinds"]]
    if label == "DEPARTMENT" and (number := _NUMBERED.search(text)):
        fake = codes.code(number[0], draws) or ""
        if kinds or not words:
            return " ".join([*kinds[:1], fake])
        return cased_like(text, f"{fake} {draws.choose(_WINGS, 'wing', fold(text))}")
    proper = "".join(fold(word) for word in words if word not in kinds).removeprefix("the")
    name = draws.fake(_lists()["sites"], "site", proper or fold(text))
    return _like(text, name and " ".join([name, *(kinds[-2:] or [_DEFAULT_KIND[label]])]))

"""Surrogates for numbers, codes and network addresses."""

import itertools
import re
import string
import unicodedata

from llmdeid.surrogates.draws import Draws, cased_like, fold, word_list

_SCHEME = re.compile(r"(?:https?://|ftp://)?(?:www\.)?", re.IGNORECASE)
# Reserved for documentation (RFC 5737), so a surrogate never points at a real machine.
_NETWORKS = ("192.0.2", "198.51.100", "203.0.113")


def code(text: str, draws: Draws) -> str | None:
    """Other digits and letters in the same layout. Spacing, punctuation and case don't affect which are drawn."""
    characters = [character for character in text if not unicodedata.combining(character)]
    places = [index for index, character in enumerate(characters) if character.isalnum()]
    if not places:
        return None
    original = fold(text)
    for attempt in itertools.count():
        noise = draws.stream(2 * len(places), "code", original, str(attempt))
        for order, index in enumerate(places):
            alphabet = _alphabet(characters[index], leading=order == 0, alone=len(places) == 1)
            characters[index] = alphabet[int.from_bytes(noise[2 * order : 2 * order + 2]) % len(alphabet)]
        if fold("".join(characters)) != original:
            break
    return "".join(characters)


def _alphabet(character: str, *, leading: bool, alone: bool) -> str:
    if not character.isdigit():
        return string.ascii_uppercase if character.isupper() else string.ascii_lowercase
    if leading:
        # A leading zero is part of the shape of a phone number or a padded record number.
        return "0" if character == "0" and not alone else string.digits[1:]
    return string.digits


def email(text: str, draws: Draws) -> str:
    name = draws.fake(word_list("fake_surname"), "email", fold(text)) or "user"
    number = draws.choose(range(10, 100), "email number", fold(text))
    return cased_like(text, f"{name.lower()}{number}@example.org")


def url(text: str, draws: Draws) -> str:
    scheme = _SCHEME.match(text)
    start = scheme.end() if scheme else 0
    return f"{text[:start]}example.org/{draws.stream(4, 'url', fold(text[start:])).hex()}"


def ip_address(text: str, draws: Draws) -> str:
    if text.count(":") > 1:
        return f"2001:db8::{draws.stream(4, 'ip', text.lower()).hex(':', 2)}"
    network = draws.choose([network for network in _NETWORKS if not text.startswith(network)], "network", text)
    return f"{network}.{draws.choose(range(1, 255), 'ip', text)}"

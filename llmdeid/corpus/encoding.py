"""From bytes to text, for files as people save them."""

import codecs
import re

from llmdeid.errors import BadRecord

BOM = "\ufeff"

# UTF-32 comes first, as its little-endian mark starts with that of UTF-16.
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_STRAY = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile("[^\0-\x7f]")
# Western words never have four accented letters in a row, while Cyrillic, Greek and CJK ones are full of such bytes.
_NOT_WESTERN = re.compile("[\udc81\udc8d\udc8f\udc90\udc9d]|([\udcc0-\udcff])(?!\\1{3})[\udca1-\udcff]{3}")


def choose(head: bytes, asked: str | None) -> str:
    """The codec for a file that starts with `head`. It leaves a byte-order mark in the text."""
    for codec in _MARKED:
        if head.startswith(BOM.encode(codec)):
            return codec
    name = codecs.lookup(asked).name if asked else None
    if name not in (None, "utf-16"):
        return str(name).removesuffix("-sig")
    # In UTF-16 every other byte of Latin text is zero.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if name or (max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 16):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def has_strays(text: str) -> bool:
    """Whether text decoded as UTF-8 with `surrogateescape` held bytes that are not UTF-8."""
    return not text.isascii() and _STRAY.search(text) is not None


def as_windows_1252(text: str, where: str) -> str:
    """Read the stray bytes in `text` as Windows-1252, or refuse if that is not plausible."""
    raw = text.encode("utf-8", "surrogateescape")
    bytewise = raw.decode("ascii", "surrogateescape")
    # Amid stray bytes, a pair that happens to be valid UTF-8 (É and a no-break space) is Windows-1252 too.
    if 2 * len(_STRAY.findall(text)) >= len(_NOT_ASCII.findall(text)) and not _NOT_WESTERN.search(bytewise):
        return raw.decode("cp1252")
    if not _NOT_WESTERN.search(text):
        return _STRAY.sub(lambda byte: byte[0].encode("ascii", "surrogateescape").decode("cp1252"), text)

    import charset_normalizer

    guess = charset_normalizer.from_bytes(raw).best()
    hint = f" It may be {guess.encoding}." if guess else ""
    raise BadRecord(where, f"neither UTF-8 nor Windows-1252. Save it as UTF-8, or give --encoding.{hint}")

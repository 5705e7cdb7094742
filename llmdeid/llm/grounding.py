"""Grounded decoding: only a label, a continuation of the source sentence, a value or the end may come next.

Spans come in text order, so an answer can neither invent text nor loop. The work is done on the bytes of the sentence,
written in the tokenizer's own alphabet, since one token may hold a part of a character.
"""

import functools
import json
import re
from collections.abc import Callable

import numpy as np
import numpy.typing as npt

from llmdeid import target
from llmdeid.llm.backends import Reply
from llmdeid.llm.prompt import Dialect

_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_ALPHABET = {byte: 256 + n for n, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))}
"""Byte-level BPE writes the unprintable bytes as the characters from U+0100 on."""
_LONGEST_TOKEN = 24
_LONGEST_VALUE = 32


def _spell(text: str) -> str:
    return text.encode().decode("latin-1").translate(_ALPHABET)


_SPACE = _spell(" ")


class Grammar:
    """The tokens of a dialect's answers. `threshold` is how likely a further span must be for one to be written."""

    def __init__(self, dialect: Dialect, threshold: float = 0.5) -> None:
        self.threshold = threshold
        self.vocabulary: dict[str, int] = dialect.tokenizer.get_vocab()
        self.newline = dialect.encode("\n")[0]
        self.arrow = dialect.encode(target.ARROW)
        self.end = dialect.encode(dialect.end)[0]
        self.none = tuple(dialect.encode(dialect.template.none))
        self.labels = {tuple(dialect.encode(short + target.LABEL_END)): short for short in dialect.labels.values()}
        self.valued = {dialect.labels[label] for label in dialect.valued}

    @functools.cached_property
    def value_tokens(self) -> dict[int, str]:
        of_iso = re.compile(rf"{_SPACE}|{_SPACE}?[\dPRTYMWDHSZ:.+-]+", re.ASCII)
        return {token: text.lstrip(_SPACE) for text, token in self.vocabulary.items() if of_iso.fullmatch(text)}

    @staticmethod
    def suits(dialect: Dialect) -> bool:
        """Whether this template and tokenizer can be grounded."""
        backend = getattr(dialect.tokenizer, "backend_tokenizer", None)
        if backend is None or backend.decoder is None or not dialect.template.closed_lines:
            return False
        return json.loads(backend.decoder.__getstate__())["type"] == "ByteLevel" and len(dialect.encode("\n")) == 1


class GroundedAnswer:
    """One answer as it is written: ask what is `allowed`, then `choose` among that, until `reply` is set."""

    def __init__(self, grammar: Grammar, source: str) -> None:
        self.reply: Reply | None = None
        self._grammar = grammar
        self._source = source
        self._cursor = 0
        self._lines: list[str] = []
        self._confidences: list[float] = []
        self._open_line()

    def allowed(self) -> list[int]:
        return list(self._moves)

    def choose(self, allowed: list[int], logits: npt.NDArray[np.floating]) -> int:
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        ranked = chances
        if self._closing in self._moves and len(allowed) > 1:
            # Going on is weighed as a whole, since doubt between two labels is no reason to stop.
            at = allowed.index(self._closing)
            ranked = chances.copy()
            ranked[at] = -1 if 1 - chances[at] >= self._grammar.threshold else 2
        best = int(ranked.argmax())
        self._confidence *= float(chances[best])
        self._closing = None
        self._moves[allowed[best]](allowed[best])
        return allowed[best]

    def _open_line(self) -> None:
        grammar = self._grammar
        closing = grammar.none if grammar.none and not self._lines else (grammar.end,)
        self._closing: int | None = closing[0]
        self._confidence = 1.0
        self._written: tuple[int, ...] = ()
        has_room = self._cursor < len(self._source)
        self._openings: list[tuple[int, ...]] = [closing, *(grammar.labels if has_room else ())]
        self._moves: dict[int, Callable[[int], None]] = {opening[0]: self._take_label for opening in self._openings}

    def _take_label(self, token: int) -> None:
        self._written += (token,)
        done = len(self._written)
        self._openings = [opening for opening in self._openings if opening[:done] == self._written]
        if self._written in self._grammar.labels:
            self._label = self._grammar.labels[self._written]
            self._open_span()
        elif not any(opening in self._grammar.labels for opening in self._openings):
            self.reply = Reply("\n".join(self._lines), confidences=tuple(self._confidences))
        else:
            self._moves = {opening[done]: self._take_label for opening in self._openings}

    @functools.cached_property
    def _bytes(self) -> tuple[str, dict[int, int]]:
        """The spelled sentence, and the character offset of each byte offset where a span may start or end."""
        source, boundaries, at = self._source, {}, 0
        for index in range(len(source) + 1):
            if target.is_boundary(source, index):
                boundaries[at] = index
            at += len(source[index : index + 1].encode())
        return _spell(source), boundaries

    def _open_span(self) -> None:
        spelled, boundaries = self._bytes
        starts = (
            at for at, index in boundaries.items() if index >= self._cursor and spelled[at : at + 1] not in _SPACE
        )
        self._offer([(at, at) for at in starts], lead=_SPACE)

    def _offer(self, quotes: list[tuple[int, int]], lead: str = "") -> None:
        """Allow whatever continues one of `quotes`, the places that the span so far may be copied from."""
        spelled, boundaries = self._bytes
        vocabulary = self._grammar.vocabulary
        self._next: dict[int, list[tuple[int, int]]] = {}
        for start, at in quotes:
            ahead = lead + spelled[at : at + _LONGEST_TOKEN]
            for size in range(1, len(ahead) + 1):
                if (token := vocabulary.get(ahead[:size])) is not None:
                    self._next.setdefault(token, []).append((start, at + size - len(lead)))
        self._moves = dict.fromkeys(self._next, lambda token: self._offer(self._next[token]))
        whole = ((a, b) for a, b in quotes if a < b and b in boundaries and spelled[b - 1] != _SPACE)
        if quote := next(whole, None):
            self._quote = boundaries[quote[0]], boundaries[quote[1]]
            self._value = ""
            self._moves[self._grammar.newline] = self._close_line
            if self._label in self._grammar.valued:
                self._arrow_left = list(self._grammar.arrow)
                self._moves[self._arrow_left[0]] = self._take_arrow

    def _take_arrow(self, token: int) -> None:
        del self._arrow_left[0]
        if self._arrow_left:
            self._moves = {self._arrow_left[0]: self._take_arrow}
        else:
            self._moves = dict.fromkeys(self._grammar.value_tokens, self._take_value)

    def _take_value(self, token: int) -> None:
        self._value += self._grammar.value_tokens[token]
        if len(self._value) >= _LONGEST_VALUE:
            self._moves = {}
        self._moves[self._grammar.newline] = self._close_line

    def _close_line(self, token: int) -> None:
        start, self._cursor = self._quote
        item = target.Item(self._label, self._source[start : self._cursor], self._value)
        self._lines.append(target.write([item]))
        self._confidences.append(round(self._confidence, 2))
        self._open_line()

// A note being corrected. Offsets count code points, as llmdeid's do; JavaScript's own count UTF-16 units.

export const REVIEWER = "review";
export const overlap = (a, b) => a.start < b.end && b.start < a.end;
export const codePoints = (text) => Array.from(text).length;

const LETTER = "[\\p{L}\\p{N}\\p{M}]";
const WORD = new RegExp(`${LETTER}+`, "gu");
const byStart = (a, b) => a.start - b.start;
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export class Note {
  #past = [];
  #future = [];

  constructor(position, { text, spans }) {
    this.position = position;
    this.text = text;
    this.characters = Array.from(text);
    this.words = this.#ranges(WORD);
    /** Never changed in place: each edit makes a new array, so identity tells whether anything is unsaved. */
    this.spans = this.savedSpans = spans;
  }

  get edited() {
    return this.spans !== this.savedSpans;
  }

  slice({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  spanAt(range) {
    return range && this.spans.find((span) => span.start === range.start && span.end === range.end);
  }

  /** The range without white space at its ends, or null if that leaves nothing. */
  trim({ start, end }) {
    while (start < end && /\s/.test(this.characters[start])) start++;
    while (start < end && /\s/.test(this.characters[end - 1])) end--;
    return start < end ? { start, end } : null;
  }

  search(text) {
    return text ? this.#ranges(new RegExp(literal(text), "giu")) : [];
  }

  /** Other mentions of a range's words that are not yet under one span. */
  repeats(range) {
    const words = literal(this.slice(range)).replace(/\s+/g, "\\s+");
    return this.#ranges(new RegExp(`(?<!${LETTER})${words}(?!${LETTER})`, "giu")).filter(
      (found) => !this.spans.some((span) => span.start <= found.start && found.end <= span.end),
    );
  }

  /** Words outside every span that are also part of one of `spans`, and so may have been missed. */
  echoes(spans) {
    const covered = new Uint8Array(this.characters.length);
    for (const { start, end } of this.spans) covered.fill(1, start, end);
    const marked = new Set(spans.flatMap((span) => this.slice(span).toLowerCase().match(WORD) ?? []));
    return this.words.filter((word) => {
      const text = this.slice(word);
      const looksLikeOne = /^(\p{Lu}.{2}|.*\d{4})/u.test(text);
      return looksLikeOne && marked.has(text.toLowerCase()) && !covered.subarray(word.start, word.end).includes(1);
    });
  }

  /** Marks ranges. A span that they cut into keeps the rest of its text, so marking never uncovers anything. */
  mark(ranges, label, { value = null, replacing = null } = {}) {
    let spans = this.spans.filter((span) => span !== replacing);
    for (const range of ranges) {
      spans = spans.flatMap((span) => (overlap(span, range) ? this.#outside(span, range) : [span]));
      spans.push({ start: range.start, end: range.end, label, value, source: REVIEWER });
    }
    this.#change(spans.sort(byStart));
  }

  remove(range) {
    const spans = this.spans.filter((span) => !overlap(span, range));
    if (spans.length < this.spans.length) this.#change(spans);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.spans);
    this.spans = from.pop();
  }

  #change(spans) {
    this.#past.push(this.spans);
    this.#future = [];
    this.spans = spans;
  }

  #outside(span, range) {
    return [this.trim({ start: span.start, end: range.start }), this.trim({ start: range.end, end: span.end })]
      .filter((rest) => rest && new RegExp(LETTER, "u").test(this.slice(rest)))
      .map((rest) => ({ ...rest, label: span.label, value: null, source: REVIEWER }));
  }

  #ranges(pattern) {
    let unit = 0;
    let offset = 0;
    return Array.from(this.text.matchAll(pattern), (match) => {
      offset += codePoints(this.text.slice(unit, match.index));
      unit = match.index;
      return { start: offset, end: offset + codePoints(match[0]) };
    });
  }
}

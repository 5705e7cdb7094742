// Draws the original and the result with their lines level, and turns the mouse's selection into offsets.

import { byId, element, patch } from "./dom.js";
import { coloured, explain, isDoubtful, isNameOrId } from "./labels.js";
import { codePoints, overlap } from "./note.js";

// Browsers limit the rows of a grid, so in a very long note a row holds several lines.
const MOST_ROWS = 900;

/** The note as rows of pieces. A piece is a span with its index, or the plain text between spans. */
function rowsOf(note) {
  const linesPerRow = Math.ceil(note.text.split(/\r\n?|\n/).length / MOST_ROWS);
  const rows = [[]];
  let start = 0;
  let lines = 0;
  const plainUpTo = (end) => {
    for (let at = start; at < end; at++) {
      const character = note.characters[at];
      const endsLine = character === "\n" || (character === "\r" && note.characters[at + 1] !== "\n");
      if (!endsLine || ++lines % linesPerRow) continue;
      rows.at(-1).push({ start, end: at + 1 });
      rows.push([]);
      start = at + 1;
    }
    if (start < end) rows.at(-1).push({ start, end });
  };
  note.spans.forEach((span, index) => {
    plainUpTo(span.start);
    rows.at(-1).push({ start: span.start, end: span.end, span, index });
    start = span.end;
  });
  plainUpTo(note.characters.length);
  return rows;
}

function fill(pane, note, draw) {
  const rows = rowsOf(note).map((pieces) => element("div", {}, ...pieces.flatMap(draw)));
  byId("panes").style.setProperty("--rows", rows.length);
  patch(byId(pane), rows);
}

function mark({ span, index }, cursor, ...children) {
  const chosen = cursor?.start === span.start && cursor.end === span.end;
  const node = element("mark", { "data-index": index, title: `${span.label}. ${explain(span)}` }, ...children);
  node.classList.toggle("chosen", chosen);
  node.classList.toggle("doubtful", isDoubtful(span.confidence));
  node.dataset.label = span.label;
  return coloured(node, span.label);
}

export function drawOriginal(note, cursor) {
  const suspects = note.echoes(note.spans.filter((span) => isNameOrId(span.label)));
  const edges = [...suspects, ...(cursor ? [cursor] : [])].flatMap(({ start, end }) => [start, end]);
  const allCuts = [...new Set(edges)].sort((a, b) => a - b);
  const run = (range) => {
    const suspect = suspects.some((word) => overlap(word, range));
    const title = suspect ? "Marked elsewhere in this note, but not here." : null;
    const node = element("span", { "data-start": range.start, title }, note.slice(range));
    node.classList.toggle("suspect", suspect);
    node.classList.toggle("cursor", Boolean(cursor) && overlap(range, cursor));
    return node;
  };
  fill("original", note, (piece) => {
    const inside = allCuts.filter((cut) => piece.start < cut && cut < piece.end);
    const cuts = [piece.start, ...inside, piece.end];
    const runs = cuts.slice(1).map((end, index) => run({ start: cuts[index], end }));
    return piece.span ? mark(piece, cursor, ...runs) : runs;
  });
}

/** Without `replacements` the pane is only greyed, until the server has answered. */
export function drawResult(note, cursor, replacements) {
  byId("result").setAttribute("aria-busy", !replacements);
  if (!replacements) return;
  fill("result", note, (piece) => {
    if (!piece.span) return note.slice(piece);
    const node = mark(piece, cursor, replacements[piece.index]);
    node.classList.toggle("unchanged", replacements[piece.index] === note.slice(piece));
    return node;
  });
}

export const cursorNode = () => byId("original").querySelector(".cursor");

/** The part of the browser's selection that lies in the original. A click gives an empty range. */
export function selectedRange() {
  const selection = getSelection();
  if (!selection.rangeCount) return null;
  const range = selection.getRangeAt(0);
  const runs = [...byId("original").querySelectorAll("[data-start]")].filter((run) => range.intersectsNode(run));
  if (!runs.length) return null;
  const offset = (run, container, units, otherwise) =>
    Number(run.dataset.start) + codePoints(run.textContent.slice(0, container === run.firstChild ? units : otherwise));
  return {
    start: offset(runs[0], range.startContainer, range.startOffset, 0),
    end: offset(runs.at(-1), range.endContainer, range.endOffset, Infinity),
  };
}

// The two side columns: the queue with the estimate, and the spans of the open note.

import { byId, element, patch } from "./dom.js";
import { coloured, explain, isDoubtful, isTemporal, percent } from "./labels.js";

const NOTES_AROUND = 150;

const confidence = (value) => element("small", { class: isDoubtful(value) ? "doubtful" : null }, percent(value));

function fillList(id, rows) {
  patch(byId(id), rows.map((row) => element("li", {}, row)));
  byId(id).querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
}

/** `stateOf` gives "edited", "saved" or "unchecked" for a note's position. */
export function drawQueue(session, queue, current, stateOf, open) {
  const saved = queue.filter((position) => session.notes[position].saved).length;
  byId("progress").textContent = `${saved} of ${queue.length} checked`;
  byId("progress").style.setProperty("--done", `${(100 * saved) / queue.length}%`);
  const first = Math.max(0, queue.indexOf(current) - NOTES_AROUND);
  const rows = queue.slice(first, first + 2 * NOTES_AROUND).map((position) => {
    const { id, confidence: lowest } = session.notes[position];
    const state = stateOf(position);
    const attributes = { class: state, title: state, tabindex: -1, "aria-current": position === current };
    return element("button", { ...attributes, click: () => open(position) }, element("span", {}, id), confidence(lowest));
  });
  fillList("queue", rows);
}

export function drawEstimate({ estimate: { notes, identifiers }, queues: { sample } }) {
  const share = (rate) => `${(100 * rate).toFixed(1)}%`;
  const figure = ({ count, of, low, high }, what) =>
    element(
      "p",
      {},
      element("b", {}, share(count / of)),
      ` of ${what}`,
      element("small", {}, `${count} of ${of}; 95% CI ${share(low)} to ${share(high)}`),
    );
  const basis = notes.of
    ? `Before correction, from the first ${notes.of} of ${sample.length} random notes.`
    : "Check the random sample, in order, to estimate how much the other notes leak.";
  byId("estimate").replaceChildren(
    ...(identifiers.of ? [figure(identifiers, "identifiers")] : []),
    ...(notes.of ? [figure(notes, "notes")] : []),
    element("p", { class: "quiet" }, basis),
  );
}

export const leastConfidentFirst = (note) => [...note.spans].sort((a, b) => (a.confidence ?? 1) - (b.confidence ?? 1));

export function drawSpans(note, cursor, choose) {
  const chosen = note.spanAt(cursor);
  const rows = leastConfidentFirst(note).map((span) => {
    // The offsets tell two mentions of one name apart when the list is patched.
    const place = { "data-start": span.start, "data-end": span.end };
    const attributes = { ...place, tabindex: -1, "aria-current": span === chosen, click: () => choose(span) };
    const label = coloured(element("em", {}, span.label), span.label);
    return element("button", attributes, element("span", {}, note.slice(span)), label, confidence(span.confidence));
  });
  fillList("spans", rows);
}

export function drawInspector(note, cursor, preview) {
  const span = note.spanAt(cursor);
  const index = note.spans.indexOf(span);
  const stays = span && preview?.replacements[index] === note.slice(span);
  const hint = cursor ? "Not a span. Give it a label to mark it." : "Click a span, or select text that was missed.";
  byId("chosen-text").textContent = cursor ? note.slice(cursor) : "Nothing selected";
  byId("chosen-why").textContent = span ? `${explain(span)}${stays ? " It stays in the result." : ""}` : hint;
  byId("chosen-label").textContent = span?.label ?? "Label";
  byId("actions").hidden = !cursor;
  byId("value-row").hidden = !span || !(span.value || isTemporal(span.label));
  byId("value").placeholder = preview?.values[index] ?? "none";
  if (document.activeElement !== byId("value")) byId("value").value = span?.value ?? "";
  for (const button of document.querySelectorAll('[data-command="markAll"], [data-command="remove"]')) {
    button.disabled = !span;
  }
}

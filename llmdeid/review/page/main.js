// The page's state, and the commands that change it.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { listen } from "./keys.js";
import { askLabel, setLabels } from "./labels.js";
import { drawEstimate, drawInspector, drawQueue, drawSpans, leastConfidentFirst } from "./lists.js";
import { Note, overlap } from "./note.js";
import { cursorNode, drawOriginal, drawResult, selectedRange } from "./panes.js";

const MODES = ["surrogate", "tag", "mask"];
const STATES = { edited: "Unsaved changes", saved: "Checked", unchecked: "Not checked" };

/** Every note opened so far, so that unsaved changes outlast a visit to another note. */
const opened = new Map();
let session, note, wanted, cursor, anchor, preview, lastLabel;
let queueName = sessionStorage.getItem("queue") ?? "doubtful";
let mode = MODES[0];
let saving = false;

const queue = () => session.queues[queueName];
const isUnchecked = (position) => stateOf(position) !== "saved";
const say = (message) => (byId("status").textContent = message);

function stateOf(position) {
  if (opened.get(position)?.edited) return "edited";
  return session.notes[position].saved ? "saved" : "unchecked";
}

function complain(error) {
  byId("problem").textContent = error?.message ?? "";
  byId("problem").hidden = !error;
}

function draw() {
  if (preview?.spans !== note.spans || preview.mode !== mode) fetchPreview().catch(complain);
  byId("note-id").textContent = session.notes[note.position].id;
  byId("note-state").className = stateOf(note.position);
  byId("note-state").textContent = STATES[stateOf(note.position)];
  for (const button of document.querySelectorAll(".switch button")) {
    button.setAttribute("aria-pressed", button.dataset.queue === queueName || button.dataset.mode === mode);
  }
  drawOriginal(note, cursor);
  drawQueue(session, queue(), note.position, stateOf, (position) => open(position).catch(complain));
  drawSpans(note, cursor, choose);
  drawPreview();
}

function drawPreview() {
  drawResult(note, cursor, preview.answer?.replacements);
  drawInspector(note, cursor, preview.answer);
}

async function fetchPreview() {
  const asked = (preview = { spans: note.spans, mode });
  asked.answer = await call("POST", `notes/${note.position}/preview`, { spans: note.spans, mode });
  if (asked === preview) drawPreview();
}

async function open(position) {
  if (position === undefined) return;
  wanted = position;
  if (!opened.has(position)) {
    const record = await call("GET", `notes/${position}`);
    if (!opened.has(position)) opened.set(position, new Note(position, record));
  }
  if (position !== wanted) return;
  note = opened.get(position);
  byId("palette").close();
  byId("result").replaceChildren();
  byId("scroller").scrollTop = 0;
  cursor = preview = null;
  draw();
}

function openQueue(name) {
  sessionStorage.setItem("queue", (queueName = name));
  return open(queue().find(isUnchecked) ?? queue()[0]);
}

/** Moves the selection. Extending it keeps the word at which it began. */
function choose(range, extend = false) {
  if (!range) return;
  if (!extend || !cursor) anchor = range;
  cursor = { start: Math.min(anchor.start, range.start), end: Math.max(anchor.end, range.end) };
  draw();
  cursorNode()?.scrollIntoView({ block: "nearest" });
}

const after = (ranges) => ranges.find((range) => !cursor || range.start > cursor.start) ?? ranges[0];
const before = (ranges) => ranges.findLast((range) => !cursor || range.start < cursor.start) ?? ranges.at(-1);

function moveByWord(forward, extend) {
  if (!cursor) return choose(note.words[0]);
  const beyond = forward
    ? note.words.find((word) => word.end > cursor.end)
    : note.words.findLast((word) => word.start < cursor.start);
  const shrinking = extend && (forward ? cursor.start < anchor.start : cursor.end > anchor.end);
  if (!shrinking) return choose(beyond, extend);
  const inside = note.words.filter((word) => overlap(word, cursor));
  choose(forward ? inside[1] : inside.at(-2), true);
}

function moveByLine(forward) {
  const startsLine = (word, index) =>
    !index || /[\r\n]/.test(note.slice({ start: note.words[index - 1].end, end: word.start }));
  choose((forward ? after : before)(note.words.filter(startsLine)));
}

function resize(atStart, atEnd) {
  if (!cursor) return;
  const [span, range] = [note.spanAt(cursor), { start: cursor.start + atStart, end: cursor.end + atEnd }];
  if (range.start < 0 || range.start >= range.end || range.end > note.characters.length) return;
  if (note.spans.some((other) => span && other !== span && overlap(other, range))) return say("Another span is in the way.");
  if (span) note.mark([range], span.label, { replacing: span });
  choose(range);
}

function label() {
  if (!cursor) return say("Select some text first.");
  const touched = note.spans.find((span) => overlap(span, cursor));
  askLabel(cursorNode(), touched?.label ?? lastLabel, (name) => {
    if (note.spanAt(cursor)?.label !== name) note.mark([cursor], name);
    lastLabel = name;
    const repeats = note.repeats(cursor).length;
    say(repeats ? `Unmarked repeats of this text: ${repeats}. Press A to mark them.` : "");
    draw();
  });
}

function markAll() {
  const span = note.spanAt(cursor);
  if (!span) return say("Choose a span first.");
  const repeats = note.repeats(span);
  if (repeats.length) note.mark(repeats, span.label);
  say(`Repeats marked: ${repeats.length}.`);
  draw();
}

function findNext() {
  const found = note.search(byId("find").value);
  say(`Matches: ${found.length}.`);
  choose(after(found));
}

async function save() {
  if (saving) return;
  saving = true;
  const [saved, spans] = [note, note.spans];
  try {
    session.estimate = await call("PUT", `notes/${saved.position}`, { spans }).catch((error) => {
      throw new Error(`Not saved. ${error.message}`);
    });
    saved.savedSpans = spans;
    session.notes[saved.position].saved = true;
    drawEstimate(session);
    const next = queue().slice(queue().indexOf(saved.position)).find(isUnchecked) ?? queue().find(isUnchecked);
    say(`Saved to ${session.output}.${next === undefined ? " Every note in this list is checked." : ""}`);
    await (note === saved ? open(next ?? saved.position) : draw());
  } finally {
    saving = false;
  }
}

const redrawing = (change) => (argument) => {
  change(argument);
  draw();
};

const commands = {
  label,
  markAll,
  findNext,
  save,
  nextSpan: () => choose(after(note.spans)),
  previousSpan: () => choose(before(note.spans)),
  nextDoubtful() {
    const spans = leastConfidentFirst(note);
    choose(spans[spans.indexOf(note.spanAt(cursor)) + 1] ?? spans[0]);
  },
  nextWord: (extend) => moveByWord(true, extend),
  previousWord: (extend) => moveByWord(false, extend),
  nextLine: () => moveByLine(true),
  previousLine: () => moveByLine(false),
  startEarlier: () => resize(-1, 0),
  startLater: () => resize(1, 0),
  endEarlier: () => resize(0, -1),
  endLater: () => resize(0, 1),
  remove: redrawing(() => cursor && note.remove(cursor)),
  undo: redrawing((shifted) => (shifted ? note.redo() : note.undo())),
  redo: redrawing(() => note.redo()),
  clear: redrawing(() => (cursor = null)),
  otherMode: redrawing(() => (mode = MODES[MODES.indexOf(mode) + 1] ?? MODES[0])),
  setMode: redrawing((name) => (mode = name)),
  nextNote: () => open(queue()[queue().indexOf(wanted) + 1]),
  previousNote: () => open(queue()[queue().indexOf(wanted) - 1]),
  otherQueue: () => openQueue(queueName === "sample" ? "doubtful" : "sample"),
  openQueue,
  find: () => byId("find").select(),
  editValue: () => byId("value").focus(),
  help: () => byId("help").showModal(),
};

async function run(command, argument) {
  if (!note) return;
  complain(null);
  say("");
  try {
    await commands[command](argument);
  } catch (error) {
    complain(error);
  }
}

function selectWithMouse({ target }) {
  const range = selectedRange();
  const selected = range && note.trim(range);
  const index = target.closest("mark")?.dataset.index;
  if (selected) {
    getSelection().removeAllRanges();
    choose(selected);
    label();
  } else if (index) choose(note.spans[index]);
  else if (range) choose(note.words.find((word) => word.start <= range.start && range.start <= word.end));
}

function listenToMouseAndFields() {
  // The button may be let go anywhere, so only the press has to be in the original.
  byId("original").onmousedown = ({ button }) => button || addEventListener("mouseup", selectWithMouse, { once: true });
  byId("result").onclick = ({ target }) => choose(note.spans[target.closest("mark")?.dataset.index]);
  for (const button of document.querySelectorAll("[data-command], [data-queue], [data-mode]")) {
    const { command, queue, mode } = button.dataset;
    button.onclick = (event) => {
      // After a click, Enter belongs to the note again.
      if (event.detail) button.blur();
      run(command ?? (queue ? "openQueue" : "setMode"), queue ?? mode);
    };
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.onmousedown = ({ target }) => target === dialog && dialog.close();
  }
  for (const field of [byId("find"), byId("value")]) {
    field.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.stopPropagation();
      field.blur();
      if (event.key === "Enter" && field.id === "find") run("findNext");
    };
  }
  byId("value").onchange = ({ target }) => {
    const span = note.spanAt(cursor);
    if (span) note.mark([span], span.label, { value: target.value.trim() || null });
    draw();
  };
}

async function start() {
  session = await call("GET", "session");
  complain(null);
  setLabels(session.labels);
  lastLabel = session.labels[0].name;
  drawEstimate(session);
  await openQueue(queueName);
}

listen(run);
listenToMouseAndFields();
addEventListener("beforeunload", (event) => [...opened.values()].some((each) => each.edited) && event.preventDefault());
addEventListener("hashchange", () => (session ? complain(null) : start().catch(complain)));
start().catch(complain);

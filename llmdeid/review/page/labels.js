// How labels and spans are shown and explained, and the palette in which a label is chosen.

import { byId, element } from "./dom.js";
import { REVIEWER } from "./note.js";

const HUES = { NAME: 350, PROFESSION: 310, LOCATION: 145, AGE: 75, DATE: 210, CONTACT: 28, ID: 265 };
const DOUBTFUL = 0.8;
const categories = new Map();

export function setLabels(labels) {
  for (const { name, category } of labels) categories.set(name, category);
}

export const isTemporal = (label) => categories.get(label) === "DATE";
export const isNameOrId = (label) => ["NAME", "ID"].includes(categories.get(label));
export const isDoubtful = (confidence) => (confidence ?? 1) < DOUBTFUL;
export const percent = (confidence) => (typeof confidence === "number" ? `${Math.floor(confidence * 100 + 1e-9)}%` : "");

/** Gives a node the colour of a label's category. A label without one gets a colour from its letters. */
export function coloured(node, label) {
  const own = Array.from(label).reduce((hue, letter) => (hue * 31 + letter.codePointAt(0)) % 360, 0);
  node.style.setProperty("--hue", HUES[categories.get(label)] ?? own);
  return node;
}

export function explain({ source, confidence }) {
  if (source === REVIEWER) return "Marked in this review.";
  const finder = source === "llm" ? "the language model" : source?.replace(/^rule:(.*)/, "the rule “$1”");
  const origin = finder ? `Found by ${finder}` : "Came with the input";
  return percent(confidence) ? `${origin}, ${percent(confidence)} confident.` : `${origin}.`;
}

/** Opens the palette beside `anchor`, and calls `choose` with a label unless the person backs out. */
export function askLabel(anchor, suggested, choose) {
  const palette = byId("palette");
  const input = palette.querySelector("input");
  let matches = [];
  let active = 0;

  function pick(label) {
    // The browser would leave the focus here until its next frame, and a quick typist's keys with it.
    input.blur();
    palette.close();
    choose(label);
  }

  function show() {
    const options = matches.map((label, index) => {
      const attributes = { id: `choice-${index}`, role: "option", "aria-selected": index === active };
      const category = element("small", {}, categories.get(label)?.toLowerCase() ?? "");
      return coloured(element("li", { ...attributes, click: () => pick(label) }, label, category), label);
    });
    byId("choices").replaceChildren(...options);
    input.setAttribute("aria-activedescendant", `choice-${active}`);
    options[active]?.scrollIntoView({ block: "nearest" });
  }

  input.oninput = () => {
    const typed = input.value.trim().toUpperCase();
    const rank = (label) => (typed ? !label.toUpperCase().startsWith(typed) : label !== suggested);
    matches = [...categories.keys()]
      .filter((label) => label.toUpperCase().includes(typed) || categories.get(label)?.startsWith(typed))
      .sort((a, b) => rank(a) - rank(b));
    active = 0;
    show();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || !matches.length) return;
    event.preventDefault();
    event.stopPropagation();
    active = (active + step + matches.length) % matches.length;
    if (step) show();
    else pick(matches[active]);
  };

  input.value = "";
  palette.showModal();
  input.oninput();
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const fitsBelow = bottom + palette.offsetHeight + 16 < innerHeight;
  palette.style.left = `${Math.min(left, innerWidth - palette.offsetWidth - 8)}px`;
  palette.style.top = `${fitsBelow ? bottom + 6 : Math.max(8, top - palette.offsetHeight - 6)}px`;
}

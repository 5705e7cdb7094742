export const byId = (id) => document.getElementById(id);

/** Builds an element. Strings become text nodes, so nothing from a note is ever parsed as HTML. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** Sets an element's children, keeping those that look the same, so that a long note is not laid out anew. */
export function patch(parent, children) {
  const old = [...parent.children];
  children.forEach((child, index) => {
    if (!old[index]) parent.append(child);
    else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
  });
  for (const surplus of old.slice(children.length)) surplus.remove();
}

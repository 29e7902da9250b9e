// Building elements. A string child is always text.

export const byId = (id) => document.getElementById(id);

/** `element("p.note.quiet", {title: "…"}, "text", child)`. Children that are not there are skipped. */
export function element(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes.filter(Boolean));
  return fill(node, ...children);
}

export function fill(node, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  if (children.length) node.replaceChildren(...present);
  return node;
}

export function button(selector, onclick, ...children) {
  return element(`button${selector}`, { onclick, type: "button" }, ...children);
}

/** Only for HTML that the server has sanitised. */
export function prose(sanitised) {
  return element("div.prose", { innerHTML: sanitised });
}

const drawnFrom = new WeakMap();

/** Redraw only when `inputs` differ, so that selections, scrolling and open details survive. */
export function redraw(node, inputs, draw) {
  const signature = JSON.stringify(inputs);
  if (drawnFrom.get(node) === signature) return;
  drawnFrom.set(node, signature);
  fill(node, draw());
}

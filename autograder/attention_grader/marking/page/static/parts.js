// Small pieces that several views draw.

import { element } from "./dom.js";

/** The CSS class of a mark. */
export function tone(mark) {
  if (!mark) return "blank";
  if (mark.stale) return "stale";
  return { 0: "no", 1: "yes" }[mark.credit] ?? "part";
}

export function dot(mark) {
  return element(`i.dot.${tone(mark)}`);
}

/** What the mark is, who gave it and when. */
export function markBadge(session, mark) {
  const label = mark?.stale ? session.say("stale") : session.creditLabel(mark?.credit);
  let byline = mark?.time && `${mark.marker} · ${when(session, mark.time)}`;
  if (mark?.carriedFrom) byline = session.say("carried", { sitting: mark.carriedFrom });
  if (mark?.unsaved) byline = session.say("saving");
  return element(
    "span.mark",
    {},
    byline && element("span.muted", {}, byline),
    element(`span.badge.${tone(mark)}`, {}, label),
  );
}

export function when(session, time) {
  const format = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" };
  return new Date(time).toLocaleString(session.settings.language, format);
}

export function checklist(session, question) {
  const items = question.checklist.map((point) => element("li", {}, session.local(point)));
  return element("ul.checklist", {}, items);
}

export function points(number) {
  return String(Number(number.toFixed(3)));
}

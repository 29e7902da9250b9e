// From keys, clicks and forms to actions.

import { GENERAL_ACTIONS, KEYS, MARKING_ACTIONS, openStudent } from "./actions.js";
import { post } from "./api.js";
import { byId } from "./dom.js";
import { SHEET_TAB } from "./session.js";

// A key that is held down may move, but never marks.
const REPEATABLE = /^(next|previous)(Student|Question)$|^(up|down)$/;

export function listen(session) {
  document.addEventListener("keydown", (event) => onKey(session, event));
  document.addEventListener("click", (event) => {
    const control = event.target.closest("button");
    // Left in focus after a click, a button would act again on Space or Enter.
    if (event.detail) control?.blur();
    available(session, control?.dataset.action)?.(session);
  });
  listenToSearch(session, byId("search"));
  byId("add-form").onsubmit = (event) => {
    event.preventDefault();
    addStudent(session);
  };
  const marker = byId("marker");
  Object.assign(marker, { value: session.settings.marker, placeholder: session.marker });
  marker.oninput = () => session.prefer({ marker: marker.value });
  marker.onchange = () => marker.blur();
}

/** Undefined for a marking action while nobody is on screen. */
function available(session, name) {
  const isMarking = session.student && session.place.tab !== SHEET_TAB;
  return GENERAL_ACTIONS[name] ?? (isMarking ? MARKING_ACTIONS[name] : undefined);
}

function onKey(session, event) {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const name = actionFor(event);
  const action = available(session, name);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || REPEATABLE.test(name)) action(session);
}

function actionFor({ key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key === "z" && !altKey ? "undo" : undefined;
  const pressed = key.length === 1 ? key.toLowerCase() : key;
  return Object.keys(KEYS).find((action) => KEYS[action].includes(pressed));
}

function listenToSearch(session, search) {
  search.oninput = () => {
    Object.assign(session, { query: search.value.trim(), highlighted: 0 });
    session.render();
  };
  search.onkeydown = (event) => {
    const { matches, highlighted } = session;
    const distance = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (distance && matches[highlighted + distance]) {
      event.preventDefault();
      session.highlighted += distance;
      session.render();
    } else if (event.key === "Enter" && session.query && matches[highlighted]) {
      search.blur();
      openStudent(session, matches[highlighted]);
    } else if (event.key === "Escape") {
      search.value = "";
      search.oninput();
    }
  };
}

async function addStudent(session) {
  const [identifier, name] = [byId("add-identifier").value, byId("add-name").value];
  try {
    const reply = await post("students", { identifier, name });
    session.classroom.accept(reply);
    byId("add-form").reset();
    byId("add-problem").textContent = "";
    byId("add").close();
    openStudent(session, reply.student);
  } catch (error) {
    byId("add-problem").textContent =
      error.status === 400 ? session.say("add_invalid") : error.message || session.say("offline");
  }
}

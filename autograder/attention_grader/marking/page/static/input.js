// From keys, clicks and forms to actions.

import { GENERAL_ACTIONS, KEYS, MARKING_ACTIONS, openStudent } from "./actions.js";
import { byId } from "./dom.js";

// A key that is held down may move, but never marks.
const REPEATABLE = /^(next|previous)(Student|Question)$|^(up|down)$/;
const INPUT_METHOD_KEY_CODE = 229;

export function listen(session) {
  document.addEventListener("keydown", (event) => onKey(session, event));
  document.addEventListener("click", (event) => {
    const control = event.target.closest("button");
    // Left in focus after a click, a button would act again on Space or Enter.
    if (event.detail) control?.blur();
    available(session, control?.dataset.action)?.(session);
  });
  listenToSearch(session, byId("search"));
  const marker = byId("marker");
  Object.assign(marker, { value: session.settings.marker, placeholder: session.marker });
  marker.oninput = () => session.prefer({ marker: marker.value });
  marker.onkeydown = (event) => {
    if (event.key === "Enter" && !isForInputMethod(event)) marker.blur();
  };
}

/** Undefined for a marking action while nobody is on screen. */
function available(session, name) {
  return GENERAL_ACTIONS[name] ?? (session.isMarking ? MARKING_ACTIONS[name] : undefined);
}

/** Safari ends the composition before the key that ended it, which only its key code then shows. */
function isForInputMethod(event) {
  return event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE;
}

function onKey(session, event) {
  if (isForInputMethod(event) || document.querySelector("dialog[open]")) return;
  // The box of a dialog that has just closed keeps the focus until the page is next drawn.
  if (event.target.matches("input, textarea") && !event.target.closest("dialog")) {
    const isDone = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (event.key === "Escape" || isDone) event.target.blur();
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
    if (isForInputMethod(event)) return;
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

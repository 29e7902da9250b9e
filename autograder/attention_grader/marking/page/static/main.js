// Start the page, draw it whenever anything changes, and keep up with the server.

import { drawSaveState } from "./alerts.js";
import { ADDRESS_EXPIRED, get } from "./api.js";
import { CommentBox } from "./comment.js";
import { byId, element, redraw } from "./dom.js";
import { drawBar, drawClassList, drawPause, drawStudent, drawTop } from "./frame.js";
import { listen } from "./input.js";
import { drawOral, drawSheet, revealQuestion } from "./oral.js";
import { Session, SHEET_TAB } from "./session.js";
import { drawWritten } from "./written.js";

const POLL_MS = 1000;

const session = new Session(await get("setup"), render);
const commentBox = new CommentBox(session, byId("comment"));
const addressKey = `address/${session.folder}`;

function render() {
  const onSheet = session.place.tab === SHEET_TAB;
  byId("workspace").hidden = onSheet;
  byId("sheet").hidden = !onSheet;
  session.place.student ??= session.classroom.students[0]?.id;
  document.body.classList.toggle("empty", !session.isMarking);
  drawTop(session);
  if (onSheet) drawSheet(session);
  else drawWorkspace();
  drawSaveState(session, commentBox.isDirty);
}

function drawWorkspace() {
  drawClassList(session);
  if (!session.isMarking) {
    const message = session.say(session.classroom.students.length ? "place_gone" : "empty_class");
    return redraw(byId("work"), message, () => element("p.muted.nobody", {}, message));
  }
  drawStudent(session);
  drawPause(session);
  (session.section.written ? drawWritten : drawOral)(session);
  commentBox.draw();
  drawBar(session);
}

async function poll() {
  if (session.connectionFailure?.status === ADDRESS_EXPIRED) followNewAddress();
  else await catchUp();
  setTimeout(poll, POLL_MS);
  render();
}

async function catchUp() {
  try {
    const rubricVersion = await session.classroom.catchUp();
    // In place, since a reload would drop keys, and take the focus from a comment being typed.
    if (rubricVersion !== session.rubric.version) session.rubric = (await get("setup")).rubric;
    session.connectionFailure = null;
  } catch (error) {
    session.connectionFailure = error;
  }
}

/** Once another tab has opened the restarted server's address. Unsaved edits are in storage. */
function followNewAddress() {
  const address = localStorage.getItem(addressKey);
  if (!address || address === location.search) return;
  commentBox.save();
  removeEventListener("beforeunload", warnOfUnsavedWork);
  location.replace(address);
}

function warnOfUnsavedWork(event) {
  commentBox.save();
  if (session.outbox.waiting.length) event.preventDefault();
}

localStorage.setItem(addressKey, location.search);
await poll();
listen(session);
new ResizeObserver(revealQuestion).observe(byId("work"));
session.outbox.send();
addEventListener("beforeunload", warnOfUnsavedWork);

// Start the page, draw it whenever anything changes, and keep up with the server.

import { get } from "./api.js";
import { CommentBox } from "./comment.js";
import { byId, element, redraw } from "./dom.js";
import { drawBar, drawClassList, drawSaveState, drawStudent, drawTop } from "./frame.js";
import { listen } from "./input.js";
import { drawOral, drawSheet } from "./oral.js";
import { Session, SHEET_TAB } from "./session.js";
import { drawWritten } from "./written.js";

const POLL_MS = 1000;

const session = new Session(await get("setup"), render);
const commentBox = new CommentBox(session, byId("comment"));

function render() {
  const onSheet = session.place.tab === SHEET_TAB;
  byId("workspace").hidden = onSheet;
  byId("sheet").hidden = !onSheet;
  document.body.classList.toggle("empty", !session.student);
  drawTop(session);
  if (onSheet) drawSheet(session);
  else drawWorkspace();
  drawSaveState(session, commentBox.isDirty);
}

function drawWorkspace() {
  drawClassList(session);
  if (!session.student) {
    const message = session.say("empty_class");
    return redraw(byId("work"), message, () => element("p.muted", {}, message));
  }
  // Or a newcomer who sorts first would take the screen from the student being marked.
  session.place.student = session.student.id;
  drawStudent(session);
  (session.section.written ? drawWritten : drawOral)(session);
  commentBox.draw();
  drawBar(session);
}

function hasUnsavedWork() {
  commentBox.save();
  return session.outbox.waiting.length > 0;
}

async function poll() {
  try {
    const rubricVersion = await session.classroom.catchUp();
    session.connectionFailure = null;
    if (rubricVersion !== session.rubric.version && !hasUnsavedWork()) location.reload();
  } catch (error) {
    session.connectionFailure = error;
  }
  setTimeout(poll, POLL_MS);
  render();
}

await poll();
listen(session);
session.outbox.send();
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());

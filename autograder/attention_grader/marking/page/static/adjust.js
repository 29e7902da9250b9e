// The Adjust dialog: a question's points, an extension, joining two entries, and their log.

import { get, post } from "./api.js";
import { button, byId, element, fill } from "./dom.js";
import { points, when } from "./parts.js";

// So that a slow reply is not drawn into the dialog of the next student.
let openings = 0;

/** It stays with the student that it was opened for, whatever the page behind it does. */
export async function showAdjust(session) {
  const { student } = session;
  // At once: while it loads, what is typed must already be the dialog's, and no marking key.
  byId("adjust-form").reset();
  byId("adjust-form").onsubmit = (event) => event.preventDefault();
  for (const part of ["who", "standing", "question", "times", "problem", "log"]) {
    byId(`adjust-${part}`).replaceChildren();
  }
  byId("adjust-save").disabled = true;
  byId("adjust").showModal();
  const opening = ++openings;
  try {
    const view = await get("adjustments", { student: student.id });
    if (opening === openings) draw(session, student, view);
  } catch (error) {
    complain(error.message || session.say("offline"));
  }
}

function draw(session, student, view) {
  const form = byId("adjust-form");
  byId("adjust-save").disabled = false;
  const who = [session.nameOf(student), session.idOf(student)];
  fill(byId("adjust-who"), [...who, session.say("sitting", view)].filter(Boolean).join(" · "));
  fill(
    byId("adjust-question"),
    view.sections.map(({ title, questions }) =>
      element(
        "optgroup",
        { label: session.local(title) },
        questions.map((one) => element("option", { value: one.key }, questionLabel(session, one))),
      ),
    ),
  );
  byId("adjust-question").value = session.question.key;
  const times = [
    view.submittedAt && session.say("submitted_at", { time: view.submittedAt }),
    view.due && session.say("due_at", { time: view.due }),
  ];
  byId("adjust-times").textContent = times.filter(Boolean).join(" · ");
  // Their ids would undo "Hide names".
  const others = session.settings.hideNames ? [] : session.classroom.students;
  fill(
    byId("adjust-others"),
    others.filter(({ id }) => id !== student.id).map(({ id, name }) => new Option(name, id)),
  );

  const send = (change) => submit(session, student, { sitting: view.sitting, ...change });
  fill(byId("adjust-standing"), inForce(session, student, view, send));
  fill(
    byId("adjust-log"),
    view.log.toReversed().map((entry) => logEntry(session, entry)),
  );
  byId("adjust-history").hidden = !view.log.length;
  form.onsubmit = (event) => {
    event.preventDefault();
    const [given, due, sameAs] = ["points", "due", "same-as"].map((field) =>
      byId(`adjust-${field}`).value.trim(),
    );
    if (!given && !due && !sameAs) return complain(session.say("adjust_nothing"));
    send({
      points: given ? { [byId("adjust-question").value]: given } : {},
      due: due || null,
      same_as: sameAs || null,
    });
  };
}

function questionLabel(session, { key, worth, earned, adjusted }) {
  const now = adjusted ?? earned;
  return `${key} · ${now === null ? session.say("unmarked") : points(now)} / ${points(worth)}`;
}

/** What has been decided and still stands, each with a button that takes it back. */
function inForce(session, student, view, send) {
  const row = (text, change) =>
    element(
      "li",
      {},
      element("span", {}, text),
      button("", () => send(change), session.say("take_back")),
    );
  const questions = view.sections.flatMap((section) => section.questions);
  return [
    ...questions
      .filter(({ adjusted, stale }) => adjusted !== null || stale)
      .map(({ key, adjusted, stale }) => {
        const value = stale ? session.say("stale") : points(adjusted);
        return row(session.say("log_points", { question: key, value }), { points: { [key]: "" } });
      }),
    view.extended && row(session.say("log_due", { time: view.due }), { due: "" }),
    ...student.formerIds.map((id) =>
      row(session.say("log_joined", { id, into: student.id }), { student: id, same_as: "" }),
    ),
  ];
}

function logEntry(session, entry) {
  const { kind, question, due, student: id, into } = entry;
  const given = { adjustment: entry.points, extension: due, join: into }[kind];
  const word = { adjustment: "log_points", extension: "log_due", join: "log_joined" }[kind];
  const values = { question, id, into, value: entry.points, time: due?.replace("T", " ") };
  return element(
    "li",
    {},
    element("b", {}, session.say(given ? word : `${word}_undone`, values)),
    element("span", {}, entry.reason),
    element("small.muted", {}, [entry.by, when(session, entry.time)].filter(Boolean).join(" · ")),
  );
}

async function submit(session, student, change) {
  const reason = byId("adjust-reason");
  if (!reason.reportValidity()) return;
  const request = { student: student.id, reason: reason.value, by: session.settings.marker };
  try {
    const reply = await post("adjustments", { ...request, ...change });
    await session.classroom.catchUp();
    byId("adjust").close();
    session.flash = session.say("adjusted_flash", { who: session.nameOf(reply.student) });
    session.go({ student: reply.student.id });
  } catch (error) {
    complain(error.message || session.say("offline"));
  }
}

function complain(problem) {
  byId("adjust-problem").textContent = problem;
}

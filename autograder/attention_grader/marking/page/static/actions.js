// Everything that a key or a button can do. Each action takes the session.

import { showAdjust } from "./adjust.js";
import { byId, element, fill } from "./dom.js";

export const KEYS = {
  markComplete: ["1", "y"],
  markIncomplete: ["0", "2", "x"],
  clearMark: ["Backspace", "Delete"],
  undo: ["u"],
  nextUnmarked: ["n"],
  nextStudent: ["j"],
  previousStudent: ["k"],
  nextQuestion: ["ArrowRight", "l"],
  previousQuestion: ["ArrowLeft", "h"],
  down: ["ArrowDown"],
  up: ["ArrowUp"],
  editComment: ["c"],
  findStudent: ["/"],
  zeroUnanswered: ["z"],
  showAdjust: ["e"],
  toggleOrder: ["o"],
  nextSection: ["t"],
  toggleNames: ["a"],
  showHelp: ["?"],
};
const KEY_CAPS = {
  ArrowRight: "→",
  ArrowLeft: "←",
  ArrowDown: "↓",
  ArrowUp: "↑",
  Backspace: "⌫",
  Delete: "Del",
};
const SCROLL_PX = 120;

/** Save edits of the current student as one step that can be undone. */
function record(session, edits) {
  const place = { ...session.place, student: session.student.id };
  session.undoStack.push({ place, edits });
  session.flash = edits.map((edit) => session.describe(edit)).join("; ");
  session.submit(...edits);
}

function markEdit(session, question, credit, answer) {
  const { student } = session;
  const mark = session.mark(student, question);
  // A stale mark belongs to the answer on screen only if a regrade came while that was open.
  const onScreenIsOld = answer !== (student.answers[question] ?? "");
  // A carried mark is no mark of this sitting: undoing its replacement brings it back by itself.
  const previous = mark?.stale === onScreenIsOld && !mark.carriedFrom ? mark.credit : null;
  return { student: student.id, sitting: student.sitting, question, credit, answer, previous };
}

/** Returns whether the mark was taken. */
function give(session, credit) {
  const answer = session.section.written ? session.answer?.fingerprint : "";
  if (answer === undefined) {
    session.flash = session.say("not_loaded");
    session.render();
    return false;
  }
  record(session, [markEdit(session, session.question.key, credit, answer)]);
  return true;
}

export function giveAndMoveOn(session, credit) {
  if (!give(session, credit)) return;
  // An oral ends at its last question: who comes in next is not known.
  if (!session.section.written) return moveQuestion(session, 1);
  const { current, count, at } = session.steps;
  session.go(at(Math.min(current + 1, count - 1)));
}

function clamped(index, list) {
  return Math.max(0, Math.min(index, list.length - 1));
}

function moveQuestion(session, distance) {
  const { questions } = session.section;
  session.go({ question: clamped(questions.indexOf(session.question) + distance, questions) });
}

function moveVertically(session, distance) {
  if (session.section.written) byId("work").scrollBy(0, distance * SCROLL_PX);
  else moveQuestion(session, distance);
}

function moveStudent(session, distance) {
  const { students } = session.classroom;
  const position = session.classroom.position(session.student.id);
  openStudent(session, students[clamped(position + distance, students)]);
}

/** Stay on the question when marking by question; otherwise start at the first that is unmarked. */
export function openStudent(session, student) {
  const { written, questions } = session.section;
  const unmarked = questions.findIndex(({ key }) => session.credit(student, key) === null);
  const stay = written && session.settings.byQuestion;
  session.query = byId("search").value = "";
  session.go({ student: student.id, ...(stay ? {} : { question: Math.max(0, unmarked) }) });
}

export function openTab(session, tab) {
  session.go({ tab, question: 0 });
}

function nextUnmarked(session) {
  const { current, count, at } = session.steps;
  for (let distance = 1; distance <= count; distance++) {
    const place = at((current + distance) % count);
    const question = session.section.questions[place.question].key;
    if (session.credit(session.classroom.student(place.student), question) === null) {
      return session.go(place);
    }
  }
  session.flash = session.say("all_marked");
  session.render();
}

/** The current student's written questions that have neither an answer nor a mark. */
export function unanswered(session) {
  const { student, section } = session;
  return section.questions
    .map(({ key }) => key)
    .filter((key) => student.unanswered.includes(key) && session.credit(student, key) === null);
}

function zeroUnanswered(session) {
  const { answers } = session.student;
  const edits = unanswered(session).map((key) => markEdit(session, key, 0, answers[key]));
  if (edits.length) record(session, edits);
}

function undo(session) {
  const step = session.undoStack.pop();
  if (!step) return;
  const reversed = step.edits.map((edit) => {
    const field = "comment" in edit ? "comment" : "credit";
    return { ...edit, [field]: edit.previous, previous: edit[field] };
  });
  session.flash = session.say("undone", { edit: session.describe(step.edits[0]) });
  session.submit(...reversed);
  session.go(step.place);
}

function showHelp(session) {
  const cap = (key) => element("kbd", {}, KEY_CAPS[key] ?? key.toUpperCase());
  const rows = Object.entries(KEYS).flatMap(([action, keys]) => [
    element("dt", {}, keys.map(cap)),
    element("dd", {}, session.say(`key_${action}`)),
  ]);
  fill(byId("keys"), rows);
  byId("help").showModal();
}

/** These work with nobody on screen too. */
export const GENERAL_ACTIONS = {
  showHelp,
  showAdd: () => byId("add").showModal(),
  closeDialog: () => document.querySelector("dialog[open]").close(),
  findStudent: () => byId("search").select(),
  nextSection: (session) =>
    openTab(session, (session.place.tab + 1) % session.rubric.sections.length),
  toggleNames: (session) => {
    session.flash = "";
    session.prefer({ hideNames: !session.settings.hideNames });
  },
  toggleLanguage: (session) => {
    session.flash = "";
    session.prefer({ language: session.settings.language === "en" ? "zh" : "en" });
  },
};

export const MARKING_ACTIONS = {
  undo,
  nextUnmarked,
  zeroUnanswered,
  showAdjust,
  markComplete: (session) => giveAndMoveOn(session, 1),
  markIncomplete: (session) => giveAndMoveOn(session, 0),
  clearMark: (session) => give(session, null),
  nextStudent: (session) => moveStudent(session, 1),
  previousStudent: (session) => moveStudent(session, -1),
  nextQuestion: (session) => moveQuestion(session, 1),
  previousQuestion: (session) => moveQuestion(session, -1),
  down: (session) => moveVertically(session, 1),
  up: (session) => moveVertically(session, -1),
  editComment: () => byId("comment").focus(),
  toggleOrder: (session) => session.prefer({ byQuestion: !session.settings.byQuestion }),
};

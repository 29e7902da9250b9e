// Everything that a key or a button can do. Each action takes the session.

import { showAdded } from "./added.js";
import { showAdjust } from "./adjust.js";
import { byId, element, fill } from "./dom.js";
import { give, isRepeat, undo, zeroUnanswered } from "./marks.js";

export const KEYS = {
  markComplete: ["1", "y"],
  markHalf: ["5"],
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

export function giveAndMoveOn(session, credit) {
  if (!give(session, credit)) return;
  const next = nextToMark(session);
  if (!next) session.flash += ` — ${session.say("finished")}`;
  session.go(next ?? { finished: true });
}

function nextToMark(session) {
  const { current, count, at } = session.steps;
  for (let step = current + 1; step < count; step++) {
    const place = at(step);
    const student = session.classroom.student(place.student);
    // An oral ends at its last question: who comes in next is not known.
    if (!session.section.written) return student === session.student ? place : undefined;
    if (!isRepeat(session, student, place.question)) return place;
  }
}

/** From past the last question, the first move is back onto it. */
function moveQuestion(session, distance) {
  const { questions } = session.section;
  const index = questions.indexOf(session.question);
  const isPastTheEnd = session.place.finished && index === questions.length - 1;
  const question = questions[index + distance + Number(Boolean(isPastTheEnd))];
  if (question) session.go({ question: question.key });
}

function moveVertically(session, distance) {
  if (session.section.written) byId("work").scrollBy(0, distance * SCROLL_PX);
  else moveQuestion(session, distance);
}

function moveStudent(session, distance) {
  const { classroom } = session;
  const student = classroom.students[classroom.position(session.student.id) + distance];
  if (student) openStudent(session, student);
}

/** Stay on the question when marking by question; otherwise start at the first that is unmarked. */
export function openStudent(session, student) {
  const { key: tab, written, questions } = session.section;
  const unmarked = questions.find(({ key }) => session.credit(student, key) === null);
  const present = written && session.settings.byQuestion && session.question;
  session.flash = session.query = byId("search").value = "";
  session.go({ tab, student: student.id, question: (present || unmarked || questions[0]).key });
}

export function openTab(session, tab) {
  session.go(session.startOf(tab));
}

function nextSection(session) {
  const { sections } = session.rubric;
  const index = sections.findIndex(({ key }) => key === session.place.tab);
  openTab(session, sections[(index + 1) % sections.length].key);
}

function nextUnmarked(session) {
  const { current, count, at } = session.steps;
  for (let distance = 1; distance <= count; distance++) {
    const place = at((current + distance) % count);
    if (session.credit(session.classroom.student(place.student), place.question) === null) {
      return session.go(place);
    }
  }
  session.flash = session.say("all_marked");
  session.render();
}

function zeroOwnUnanswered(session) {
  if (!session.hasOtherAttempt) zeroUnanswered(session, [session.student]);
}

function clearMark(session) {
  if (give(session, null) && session.place.finished) session.go({});
}

function showAddedFor(session, student) {
  showAdded(session, student, (saved) => openStudent(session, saved));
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
  showAdd: (session) => showAddedFor(session, null),
  closeDialog: () => document.querySelector("dialog[open]").close(),
  findStudent: () => byId("search").select(),
  nextSection,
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
  clearMark,
  showAdjust,
  zeroUnanswered: zeroOwnUnanswered,
  showCorrect: (session) => showAddedFor(session, session.student),
  markComplete: (session) => giveAndMoveOn(session, 1),
  markHalf: (session) => giveAndMoveOn(session, 0.5),
  markIncomplete: (session) => giveAndMoveOn(session, 0),
  nextStudent: (session) => moveStudent(session, 1),
  previousStudent: (session) => moveStudent(session, -1),
  nextQuestion: (session) => moveQuestion(session, 1),
  previousQuestion: (session) => moveQuestion(session, -1),
  down: (session) => moveVertically(session, 1),
  up: (session) => moveVertically(session, -1),
  editComment: () => byId("comment").focus(),
  toggleOrder: (session) => session.prefer({ byQuestion: !session.settings.byQuestion }),
};

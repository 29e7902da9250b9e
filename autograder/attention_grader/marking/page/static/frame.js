// What surrounds the work: tabs, the class list, the student's score, the bar of buttons.

import { MARKING_ACTIONS, openStudent, openTab } from "./actions.js";
import { button, byId, element, redraw } from "./dom.js";
import { dot, points, tone } from "./parts.js";
import { SHEET_TAB } from "./session.js";

// A longer list is drawn only around the current student.
const LISTED_STUDENTS = 120;

export function drawTop(session) {
  const { settings, rubric, place } = session;
  document.documentElement.lang = settings.language === "zh" ? "zh-CN" : "en";
  document.title = `${session.local(rubric.title)} · Attention Grader`;
  redraw(byId("title"), [settings.language, rubric.version], () => {
    for (const node of document.querySelectorAll("[data-word]")) {
      node.textContent = session.say(node.dataset.word);
    }
    byId("search").placeholder = byId("search").ariaLabel = session.say("search");
    return session.local(rubric.title);
  });
  byId("hide-names").ariaPressed = settings.hideNames;

  const tabs = rubric.sections.map((section) => [section.key, session.local(section.title)]);
  if (rubric.sections.some(({ written }) => !written)) tabs.push([SHEET_TAB, session.say("sheet")]);
  redraw(byId("tabs"), [tabs, place.tab], () =>
    tabs.map(([tab, title]) =>
      button(tab === place.tab ? ".current" : "", () => openTab(session, tab), title),
    ),
  );
}

export function markedCount(session, question) {
  return session.classroom.students.filter((one) => session.credit(one, question) !== null).length;
}

export function drawClassList(session) {
  const { questions } = session.section;
  const done = questions.reduce((sum, { key }) => sum + markedCount(session, key), 0);
  const all = questions.length * session.classroom.students.length;
  byId("progress-text").textContent = session.say("progress", { done, all });
  Object.assign(byId("progress"), { max: all || 1, value: done });

  const { matches, query } = session;
  const current = query ? session.highlighted : matches.indexOf(session.student);
  const half = LISTED_STUDENTS / 2;
  const start = Math.max(0, Math.floor(current / half - 0.5) * half);
  const listed = matches.slice(start, start + LISTED_STUDENTS);
  const tones = listed.map((one) => questions.map(({ key }) => tone(session.mark(one, key))));
  const names = listed.map((one) => [one.id, session.nameOf(one)]);
  const others = matches.length - listed.length;
  const list = byId("students");
  list.classList.toggle("searching", Boolean(query));
  redraw(list, [names, tones, current, others, session.settings], () => {
    requestAnimationFrame(() => {
      list.querySelector(".current")?.scrollIntoView({ block: "nearest", container: "nearest" });
    });
    return [
      ...listed.map((one) => listItem(session, one, one === matches[current])),
      others > 0 && element("li.muted", {}, session.say("more_students", { count: others })),
      !matches.length && element("li.muted", {}, session.say("nobody")),
    ];
  });
}

function listItem(session, student, isCurrent) {
  const dots = session.section.questions.map(({ key }) => dot(session.mark(student, key)));
  const entry = button(
    isCurrent ? ".current" : "",
    () => openStudent(session, session.classroom.student(student.id)),
    element("span.who", {}, session.nameOf(student), element("small", {}, session.idOf(student))),
    element("span.dots", {}, dots),
  );
  return element("li", {}, Object.assign(entry, { tabIndex: -1 }));
}

export function drawStudent(session) {
  const { student, classroom } = session;
  const position = { number: classroom.position(student.id) + 1, all: classroom.students.length };
  const arrow = (action, word, sign) => {
    const node = button(".arrow", () => MARKING_ACTIONS[action](session), sign);
    return Object.assign(node, { title: session.say(word), ariaLabel: session.say(word) });
  };
  redraw(byId("student"), [student, position, session.settings], () => [
    arrow("previousStudent", "previous_student", "‹"),
    arrow("nextStudent", "next_student", "›"),
    identity(session, position),
    ...standing(session),
  ]);
}

function identity(session, position) {
  const { student } = session;
  const flags =
    student.status === "graded"
      ? student.unmet.map((title) => session.say("unmet", { section: session.local(title) }))
      : [session.say(`status_${student.status}`)];
  return element(
    "div.identity",
    {},
    element("h2", {}, session.nameOf(student)),
    element("span.muted", {}, session.idOf(student)),
    element("span.muted.position", {}, session.say("position", position)),
    button(".adjust", () => MARKING_ACTIONS.showAdjust(session), session.say("adjust")),
    !student.handedIn &&
      button(".adjust", () => MARKING_ACTIONS.showCorrect(session), session.say("correct")),
    flags.map((flag) => element("span.badge.no", {}, flag)),
    circumstances(session).map((text) => element("span.badge.part", {}, text)),
  );
}

/** Why the total is not simply the sum of the marks, or not the student's grade. */
function circumstances(session) {
  const { attempts, counting, sitting, late, adjusted } = session.student;
  const verdict = session.say(`verdict_${counting.verdict}`);
  const other = { sitting: counting.sitting, total: points(counting.total), verdict };
  const cost = { days: late.days, penalty: points(late.penalty) };
  return [
    attempts > 1 && session.say("sitting", { sitting }),
    counting.sitting !== sitting && session.say("other_counts", other),
    late.days > 0 && session.say(late.penalty ? "late_charged" : "late_days", cost),
    late.flagged && session.say("late_flagged"),
    adjusted.length > 0 && session.say("adjusted", { questions: adjusted.join(", ") }),
  ].filter(Boolean);
}

function standing(session) {
  const { sections, total, verdict } = session.student;
  const parts = session.rubric.sections.map(
    ({ key, title, points: most }) =>
      `${session.local(title)} ${points(sections[key])} / ${points(most)}`,
  );
  const sum = element("b", { id: "total" }, points(total));
  return [
    element("span.muted.parts", {}, parts.join(" · ")),
    element("span.total", {}, sum, ` / ${points(session.rubric.points)}`),
    element(`span.verdict.${verdict}`, { id: "verdict" }, session.say(`verdict_${verdict}`)),
  ];
}

/** Why the keys do not mark just now. */
export function drawPause(session) {
  const { student, hasOtherAttempt } = session;
  const text = hasOtherAttempt && session.say("other_attempt", student);
  redraw(byId("pause"), text, () => [
    text && element("p", {}, text),
    text && button("", () => openStudent(session, session.student), session.say("mark_that_one")),
  ]);
}

export function drawBar(session) {
  const { student, question, place } = session;
  const credit = session.credit(student, question.key);
  for (const [id, own] of Object.entries({ "give-1": 1, "give-half": 0.5, "give-0": 0 })) {
    byId(id).ariaPressed = credit === own && !place.finished;
  }
  byId("give-half").hidden = !student.halves.includes(question.key);
  byId("give-other").hidden = question.points <= 1;
  byId("undo").disabled = !session.undoStack.length;
  const isTyping = document.activeElement === byId("comment");
  const flash = isTyping ? session.say("comment_hint") : session.flash || session.say("hint");
  redraw(byId("flash"), flash, () => flash);
}

// What surrounds the work: tabs, the state of saving, alerts, the class list, the student's score.

import { MARKING_ACTIONS, openStudent, openTab } from "./actions.js";
import { button, byId, element, redraw } from "./dom.js";
import { dot, points, tone } from "./parts.js";
import { SHEET_TAB } from "./session.js";

// A longer list is drawn only around the current student.
const LISTED_STUDENTS = 120;
const LISTED_EDITS = 8;

export function drawTop(session) {
  const { settings, rubric, place } = session;
  document.documentElement.lang = settings.language === "zh" ? "zh-CN" : "en";
  document.title = `${session.local(rubric.title)} · Attention Grader`;
  redraw(byId("title"), settings.language, () => {
    for (const node of document.querySelectorAll("[data-word]")) {
      node.textContent = session.say(node.dataset.word);
    }
    byId("search").placeholder = byId("search").ariaLabel = session.say("search");
    return session.local(rubric.title);
  });
  byId("hide-names").ariaPressed = settings.hideNames;

  const tabs = rubric.sections.map((section, index) => [index, session.local(section.title)]);
  if (rubric.sections.some(({ written }) => !written)) tabs.push([SHEET_TAB, session.say("sheet")]);
  redraw(byId("tabs"), [tabs, place.tab], () =>
    tabs.map(([tab, title]) =>
      button(tab === place.tab ? ".current" : "", () => openTab(session, tab), title),
    ),
  );
}

export function drawSaveState(session, isTyping) {
  const { waiting, refused, failure } = session.outbox;
  const count = refused.length + (failure ? waiting.length : 0);
  let [state, word] = ["saved", "saved"];
  if (count) [state, word] = ["failed", "not_saved"];
  else if (session.connectionFailure) [state, word] = ["failed", "offline"];
  else if (waiting.length || isTyping) [state, word] = ["saving", "saving"];
  byId("save-state").className = state;
  redraw(byId("save-state"), [word, count, session.settings], () => session.say(word, { count }));

  const outage = failure ?? session.connectionFailure;
  redraw(byId("alerts"), [outage, outage && waiting, refused, session.settings], () => [
    outage && outageAlert(session, outage),
    ...refused.map((refusal) => refusalAlert(session, refusal)),
  ]);
}

function outageAlert(session, outage) {
  const { waiting } = session.outbox;
  const listed = waiting.slice(0, LISTED_EDITS).map((edit) => session.describe(edit));
  if (waiting.length > listed.length) listed.push("…");
  const cause =
    outage.status === 503 ? outage.message : session.say("server_gone", { port: location.port });
  return element(
    "div.alert",
    {},
    element("p", {}, cause),
    listed.length > 0 &&
      element("p", {}, element("b", {}, session.say("waiting_edits")), " ", listed.join("; ")),
  );
}

function refusalAlert(session, refusal) {
  const { edit, theirs, reason = "" } = refusal;
  const values = { edit: session.describe(edit), reason };
  const dismiss = () => session.outbox.dismiss(refusal);
  if (!theirs) {
    const message = element("p", {}, session.say("refused", values));
    return element("div.alert", {}, message, button("", dismiss, session.say("close")));
  }
  const insist = () => {
    session.submit({ ...edit, previous: theirs.credit });
    dismiss();
  };
  Object.assign(values, { marker: theirs.marker, theirs: session.creditLabel(theirs.credit) });
  return element(
    "div.alert",
    {},
    element("p", {}, session.say("conflict", values)),
    button("", dismiss, session.say("keep_theirs")),
    button("", insist, session.say("use_mine")),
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

export function drawBar(session) {
  const credit = session.credit(session.student, session.question.key);
  byId("give-1").ariaPressed = credit === 1;
  byId("give-0").ariaPressed = credit === 0;
  byId("undo").disabled = !session.undoStack.length;
  const flash = session.flash || session.say("hint");
  redraw(byId("flash"), flash, () => flash);
}

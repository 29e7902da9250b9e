// Marking a written answer: the student's words and probe beside the rubric.

import { MARKING_ACTIONS } from "./actions.js";
import { address } from "./api.js";
import { button, byId, element, prose, redraw } from "./dom.js";
import { markedCount } from "./frame.js";
import {
  followers,
  identical,
  markedOtherwise,
  markIdenticalAlike,
  unanswered,
  withBlanks,
  zeroUnanswered,
} from "./marks.js";
import { checklist, dot, markBadge, points } from "./parts.js";

const PREFETCHED_ANSWERS = 3;
const NAMED_STUDENTS = 5;

export function drawWritten(session) {
  const { student, question, answer, settings } = session;
  const mark = session.mark(student, question.key);
  const counts = session.section.questions.map(({ key }) => markedCount(session, key));
  const marks = session.section.questions.map(({ key }) => session.mark(student, key));
  const common = [question.key, settings, session.rubric.version];
  const blanks = withBlanks(session).flatMap((one) => unanswered(session, one)).length;
  const alike = identical(session).map((one) => [one.id, session.credit(one, question.key)]);

  redraw(byId("work"), "written", skeleton);
  redraw(byId("questions"), [common, counts, marks, session.classroom.students.length], () =>
    questionStrip(session, counts),
  );
  redraw(byId("answer-mark"), [common, mark], () => [
    element("h3", {}, session.say("answer")),
    markBadge(session, mark),
  ]);
  const inputs = [common, student, marks, session.isOutdated, session.place, blanks, alike];
  redraw(byId("answer-notices"), inputs, () => notices(session, mark, blanks));
  redraw(byId("answer-identical"), inputs, () => othersNotice(session));
  redraw(byId("answer"), [common, student.id, answer], () => {
    byId("work").scrollTop = 0;
    if (answer?.html) return withFigures(session, prose(answer.html));
    return element("p.muted", {}, session.say(answer ? "no_answer" : "loading"));
  });
  byId("probe").hidden = !answer?.probe;
  redraw(byId("probe"), [common, answer], () => answer?.probe && probeCard(session, answer.probe));
  const own = student.asked[question.key];
  redraw(byId("rubric"), [common, own], () => rubricCard(session, own ?? question));
  prefetch(session);
}

/** A click opens a figure at full size. */
function withFigures(session, answer) {
  for (const place of answer.querySelectorAll("img")) {
    const src = address("figure", { student: session.student.id, name: place.dataset.figure });
    const image = element("img", { src, alt: session.say("figure") });
    place.replaceWith(element("a.figure", { href: src, target: "_blank", tabIndex: -1 }, image));
  }
  return answer;
}

function skeleton() {
  const part = (selector, id) => element(selector, { id });
  const answerParts = [
    part("header", "answer-mark"),
    part("div", "answer-notices"),
    part("div", "answer"),
    part("div", "answer-identical"),
  ];
  return [
    part("div", "questions"),
    element(
      "div.columns",
      {},
      element("div", {}, element("section.card", {}, answerParts), part("section.card", "probe")),
      part("section.card", "rubric"),
    ),
  ];
}

function questionStrip(session, counts) {
  const { student, section, settings } = session;
  const chips = section.questions.map((question, index) => {
    const chip = button(
      question === session.question ? ".current" : "",
      () => session.go({ question: question.key }),
      dot(session.mark(student, question.key)),
      element("b", {}, index + 1),
      element("small", {}, `${counts[index]}/${session.classroom.students.length}`),
    );
    return Object.assign(chip, { title: session.local(question.title) });
  });
  const orders = [true, false].map((byQuestion) =>
    button(
      byQuestion === settings.byQuestion ? ".current" : "",
      () => session.prefer({ byQuestion }),
      session.say(byQuestion ? "by_question" : "by_student"),
    ),
  );
  const worth = session.say("worth", { points: points(session.question.points) });
  return [
    element("div.choices", {}, chips),
    element("h3", {}, session.local(session.question.title), " ", element("small.muted", {}, worth)),
    element("div.choices", {}, orders),
  ];
}

function notices(session, mark, blanks) {
  const { student, question, place } = session;
  const notice = (...children) => element("div.notice", {}, ...children);
  const outdated =
    session.isOutdated &&
    notice(
      element("p", {}, session.say("answer_changed")),
      button("", () => session.go({}), session.say("show_new")),
    );
  if (outdated) return [outdated, followersNotice(session)];
  const was = { marker: mark?.marker ?? "", mark: session.creditLabel(mark?.credit) };
  const zeroOwn = () => MARKING_ACTIONS.zeroUnanswered(session);
  const zeroAll = () => zeroUnanswered(session, withBlanks(session));
  const isBlank = unanswered(session, student).includes(question.key);
  const all = { count: blanks, students: withBlanks(session).length };
  const changeLast = button("", () => session.go({}), session.say("change_this"));
  return [
    place.finished && notice(element("p", {}, session.say("finished")), changeLast),
    student.adjusted.includes(question.key) && notice(session.say("adjusted_here")),
    mark?.stale && notice(session.say("stale_explained", was)),
    // The reason may quote a file name, which is often the student's own.
    student.problem && !session.settings.hideNames && notice(session.local(student.problem)),
    followersNotice(session),
    isBlank && button(".zero", zeroOwn, session.say("zero_the_rest"), element("kbd", {}, "Z")),
    isBlank && blanks > 0 && button(".zero", zeroAll, session.say("zero_all", all)),
  ];
}

/** Above the answer: everyone else whom the next key would mark. */
function followersNotice(session) {
  const names = followers(session).map((one) => session.nameOf(one));
  return names.length > 0 && listNotice(session, "identical_follow", names);
}

/** Below it: the marks that the other identical answers have. */
function othersNotice(session) {
  const following = new Set(followers(session));
  const label = (one) => session.creditLabel(session.credit(one, session.question.key));
  const names = identical(session)
    .filter((one) => !following.has(one))
    .map((one) => `${session.nameOf(one)} (${label(one)})`);
  const count = markedOtherwise(session).length;
  const markAlike = () => markIdenticalAlike(session);
  const offer = count > 0 && button("", markAlike, session.say("mark_alike", { count }));
  return names.length > 0 && listNotice(session, "identical_others", names, offer);
}

function listNotice(session, word, names, ...more) {
  const listed = names.length > NAMED_STUDENTS ? [...names.slice(0, NAMED_STUDENTS), "…"] : names;
  const text = session.say(word, { count: names.length, names: listed.join(", ") });
  return element("div.notice.identical", {}, element("p", {}, text), more);
}

function probeCard(session, probe) {
  const runs = probe.runs ?? [];
  const printed = runs.find((run) => !run.buggy)?.printed;
  return [
    element("h3", {}, session.say("probe")),
    element("p", {}, withCode(session.local(probe.form_problem ?? probe.summary))),
    element(
      "div.runs",
      {},
      runs.map((run) => probeRun(session, run)),
    ),
    probe.code && element("pre", {}, probe.code),
    printed && element("h3", {}, session.say("printed")),
    printed && element("pre", {}, printed),
  ];
}

// The grader's messages put code between backticks.
function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
}

function probeRun(session, { version, buggy, objected, printed, error }) {
  const words = buggy ? ["run_missed", "run_caught"] : ["run_accepted", "run_false_alarm"];
  const tone = buggy === objected ? "yes" : "no";
  const badge = element(`span.badge.${tone}`, {}, session.say(words[Number(objected)]));
  const output = [printed?.trimEnd(), error].filter(Boolean).join("\n");
  if (!output) return element("div", {}, badge, session.local(version));
  const summary = element("summary", {}, badge, session.local(version));
  return element("details", {}, summary, element("pre", {}, output));
}

function rubricCard(session, question) {
  const folded = (word, html, open) =>
    element(
      "details",
      { open },
      element("summary", {}, element("h3", {}, session.say(word))),
      prose(session.local(html)),
    );
  const hasChecklist = question.checklist.length > 0;
  return [
    hasChecklist && element("h3", {}, session.say("checklist")),
    hasChecklist && checklist(session, question),
    question.modelHtml && folded("model_answer", question.modelHtml, true),
    folded("question", question.promptHtml, !hasChecklist),
  ];
}

/** So that the next answer is on screen as soon as a key is pressed. */
function prefetch(session) {
  const { current, count, at } = session.steps;
  for (let step = current + 1; step <= current + PREFETCHED_ANSWERS && step < count; step++) {
    const { student, question } = at(step);
    session.classroom.answer(session.classroom.student(student), question, session.render);
  }
}

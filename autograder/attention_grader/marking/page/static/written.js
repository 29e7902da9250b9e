// Marking a written answer: the student's words and probe beside the rubric.

import { MARKING_ACTIONS, unanswered } from "./actions.js";
import { button, byId, element, prose, redraw } from "./dom.js";
import { markedCount } from "./frame.js";
import { checklist, dot, markBadge } from "./parts.js";

const PREFETCHED_ANSWERS = 3;

export function drawWritten(session) {
  const { student, question, answer, settings } = session;
  const mark = session.mark(student, question.key);
  const counts = session.section.questions.map(({ key }) => markedCount(session, key));
  const marks = session.section.questions.map(({ key }) => session.mark(student, key));
  const isOutdated = answer && answer.fingerprint !== student.answers[question.key];
  const common = [question.key, settings];

  redraw(byId("work"), "written", skeleton);
  redraw(byId("questions"), [common, counts, marks, session.classroom.students.length], () =>
    questionStrip(session, counts),
  );
  redraw(byId("answer-mark"), [common, mark], () => [
    element("h3", {}, session.say("answer")),
    markBadge(session, mark),
  ]);
  redraw(byId("answer-notices"), [common, student, marks, isOutdated], () =>
    notices(session, mark, isOutdated),
  );
  redraw(byId("answer"), [common, student.id, answer], () => {
    byId("work").scrollTop = 0;
    if (answer?.html) return prose(answer.html);
    return element("p.muted", {}, session.say(answer ? "no_answer" : "loading"));
  });
  redraw(byId("probe"), [common, answer], () => answer && probeCard(session, answer.probe));
  redraw(byId("rubric"), common, () => rubricCard(session, question));
  prefetch(session);
}

function skeleton() {
  const part = (selector, id) => element(selector, { id });
  const answerParts = [
    part("header", "answer-mark"),
    part("div", "answer-notices"),
    part("div", "answer"),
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
      () => session.go({ question: index }),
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
  return [
    element("div.choices", {}, chips),
    element("h3", {}, session.local(session.question.title)),
    element("div.choices", {}, orders),
  ];
}

function notices(session, mark, isOutdated) {
  const { student, question } = session;
  const notice = (...children) => element("div.notice", {}, ...children);
  if (isOutdated) {
    const showNew = button("", () => session.go({}), session.say("show_new"));
    return notice(element("p", {}, session.say("answer_changed")), showNew);
  }
  const was = { marker: mark?.marker ?? "", mark: session.creditLabel(mark?.credit) };
  const zero = () => MARKING_ACTIONS.zeroUnanswered(session);
  return [
    mark?.stale && notice(session.say("stale_explained", was)),
    // The reason may quote a file name, which is often the student's own.
    student.problem && !session.settings.hideNames && notice(session.local(student.problem)),
    unanswered(session).includes(question.key) &&
      button(".zero", zero, session.say("zero_the_rest"), element("kbd", {}, "Z")),
  ];
}

function probeCard(session, probe) {
  const heading = element("h3", {}, session.say("probe"));
  if (!probe) return [heading, element("p.muted", {}, session.say("no_probe"))];
  const runs = probe.runs ?? [];
  const printed = runs.find((run) => !run.buggy)?.printed;
  return [
    heading,
    element("p", {}, session.local(probe.summary)),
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
  return [
    element("h3", {}, session.say("checklist")),
    checklist(session, question),
    question.modelHtml && folded("model_answer", question.modelHtml, true),
    folded("question", question.promptHtml, false),
  ];
}

/** So that the next answer is on screen as soon as a key is pressed. */
function prefetch(session) {
  const { current, count, at } = session.steps;
  for (let step = current + 1; step <= current + PREFETCHED_ANSWERS && step < count; step++) {
    const { student, question } = at(step);
    const { key } = session.section.questions[question];
    session.classroom.answer(session.classroom.student(student), key, session.render);
  }
}

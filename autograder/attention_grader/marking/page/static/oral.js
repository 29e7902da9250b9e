// Hearing an oral: every question with its checkpoints, on screen or on paper.

import { giveAndMoveOn } from "./actions.js";
import { button, byId, element, prose, redraw } from "./dom.js";
import { checklist, markBadge, points, tone } from "./parts.js";

// Rows for students who are not on the list.
const SPARE_ROWS = 4;

export function drawOral(session) {
  const { student, section, settings, place, rubric } = session;
  const marks = section.questions.map(({ key }) => session.mark(student, key));
  const inputs = [student.id, student.comments, student.halves, student.asked, place, marks, settings];
  redraw(byId("work"), [inputs, rubric.version], () => {
    const rows = section.questions.map((_, index) => oralRow(session, index, marks[index]));
    requestAnimationFrame(revealQuestion);
    return [
      element("ol.oral.card", {}, rows),
      place.finished && element("p.notice.finished", {}, session.say("oral_finished")),
    ];
  });
}

/** Also whenever the room for it changes, as when a phone's keyboard closes or an alert opens. */
export function revealQuestion() {
  const work = byId("work");
  const current = work.querySelector(".oral > .current, .finished");
  if (!current) return;
  // Of a question that is taller than the room, the wording matters more than the model answer.
  current.scrollIntoView({ block: "nearest" });
  const hidden = work.getBoundingClientRect().top - current.getBoundingClientRect().top;
  if (hidden > 0) work.scrollBy(0, -hidden);
}

function oralRow(session, index, mark) {
  const question = session.section.questions[index];
  const select = () => session.go({ question: question.key });
  const choice = (credit, selector, sign) => {
    const give = (event) => {
      event.stopPropagation();
      if (!session.hasOtherAttempt) select();
      giveAndMoveOn(session, credit);
    };
    const state = { ariaPressed: mark?.credit === credit, ariaLabel: session.creditLabel(credit) };
    return Object.assign(button(selector, give, sign), state);
  };
  const half = session.student.halves.includes(question.key) && choice(0.5, ".part", "½");
  const isCurrent = question === session.question && !session.place.finished;
  const comment = session.student.comments[question.key];
  const own = session.student.asked[question.key] ?? question;
  const model = isCurrent && own.modelHtml && prose(session.local(own.modelHtml));
  const extras = [
    model && element("div.model", {}, element("b", {}, session.say("model_answer")), model),
    comment && element("p.muted", {}, comment),
  ];
  return element(
    isCurrent ? "li.current" : "li",
    { onclick: select },
    element(`span.number.${tone(mark)}`, {}, index + 1),
    element("div.asked", {}, asked(session, own), extras),
    mark && markBadge(session, mark),
    element("div.choice", {}, choice(1, ".yes", "✓"), half, choice(0, ".no", "✗")),
  );
}

function asked(session, question) {
  return element(
    "div.prompt",
    {},
    prose(session.local(question.promptHtml)),
    checklist(session, question),
  );
}

export function drawSheet(session) {
  const sections = session.rubric.sections.filter(({ written }) => !written);
  const questions = sections.flatMap((section) => section.questions);
  const rows = session.classroom.students.map((student) => [
    student.studentId || student.id,
    student.name,
    ...questions.map(({ key }) => student.marks[key]).map((mark) => mark && points(mark.credit)),
    "",
  ]);
  const header = [
    session.say("sheet_id"),
    session.say("sheet_name"),
    ...questions.map((_, index) => index + 1),
    session.say("sheet_comment"),
  ];
  const line = (tag, cells) =>
    element(
      "tr",
      {},
      cells.map((cell) => element(tag, {}, cell)),
    );
  const hasHalves = session.classroom.students.some(({ halves }) =>
    questions.some(({ key }) => halves.includes(key)),
  );
  const spare = Array(SPARE_ROWS).fill(header.map(() => ""));
  redraw(byId("sheet"), [header, rows, session.rubric.version], () => [
    element(
      "header",
      {},
      element("h2", {}, `${session.local(session.rubric.title)} · ${session.say("sheet")}`),
      element("span", {}, session.say("sheet_signature")),
      button(".primary", () => print(), session.say("print")),
    ),
    element(
      "ol",
      {},
      questions.map((question) => element("li", {}, asked(session, question))),
    ),
    element("p.muted", {}, session.say(hasHalves ? "sheet_with_halves" : "sheet_explained")),
    element(
      "table",
      {},
      element("thead", {}, line("th", header)),
      element(
        "tbody",
        {},
        [...rows, ...spare].map((cells) => line("td", cells)),
      ),
    ),
  ]);
}

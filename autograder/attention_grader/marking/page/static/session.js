// One marker's visit: where they are, what they prefer, and the marks as they see them.

import { Classroom } from "./classroom.js";
import { Outbox } from "./outbox.js";
import { randomId, recall, remember } from "./remembered.js";
import { search } from "./search.js";

// No section has this key.
export const SHEET_TAB = "";
const DESCRIBED_EDITS = 3;

export class Session {
  classroom = new Classroom();
  query = "";
  /** Which of the search's matches Enter would open. */
  highlighted = 0;
  flash = "";
  /** The failure of the last attempt to hear from the server. */
  connectionFailure = null;
  undoStack = [];
  // The sitting and the answer that the marker came to. A regrade or a join swaps neither.
  #shown = {};
  #lastStepMs = 0;

  constructor(setup, render) {
    Object.assign(this, setup, { render });
    const language = navigator.language.startsWith("zh") ? "zh" : "en";
    this.settings = { language, hideNames: false, byQuestion: true, marker: "" };
    Object.assign(this.settings, recall("settings"));
    /** Tells apart markers who have typed no name. */
    this.browser = recall("browser") ?? randomId();
    remember("browser", this.browser);
    /** By keys, never by position, so that only the marker changes it. */
    this.place = JSON.parse(sessionStorage.getItem(`where/${this.folder}`)) ?? {
      ...this.startOf(this.rubric.sections[0].key),
      student: null,
    };
    const accept = (reply) => this.classroom.accept(reply);
    this.outbox = new Outbox(`outbox/${this.folder}/`, accept, render);
  }

  get section() {
    const { sections } = this.rubric;
    return sections.find(({ key }) => key === this.place.tab) ?? sections[0];
  }

  /** Undefined if a new rubric has dropped it. */
  get question() {
    return this.section.questions.find(({ key }) => key === this.place.question);
  }

  /** Undefined if they have left the class. Nobody takes their place unasked. */
  get student() {
    return this.classroom.student(this.place.student);
  }

  get isMarking() {
    return Boolean(this.student && this.question) && this.place.tab !== SHEET_TAB;
  }

  /** Whether a retake has taken the place of the attempt that the marker came to. */
  get hasOtherAttempt() {
    this.#shown.sitting ??= this.student.sitting;
    return this.#shown.sitting !== this.student.sitting;
  }

  /** The written answer on screen, or undefined while it loads. */
  get answer() {
    this.#shown.answer ??= this.classroom.answer(this.student, this.question.key, this.render);
    return this.#shown.answer;
  }

  /** Whether the student's answer is no longer the one on screen. */
  get isOutdated() {
    const { answer, student, question } = this;
    return Boolean(answer) && answer.fingerprint !== student.answers[question.key];
  }

  startOf(tab) {
    const section = this.rubric.sections.find(({ key }) => key === tab) ?? this.section;
    return { tab, question: section.questions[0].key };
  }

  placeOf({ student, question }) {
    const holdsIt = ({ questions }) => questions.some(({ key }) => key === question);
    return { tab: (this.rubric.sections.find(holdsIt) ?? this.section).key, student, question };
  }

  /** With `finished`, the last mark has been given, and no key marks until the marker moves. */
  go(place) {
    this.place = { ...this.place, finished: false, ...place };
    sessionStorage.setItem(`where/${this.folder}`, JSON.stringify(this.place));
    this.#shown = {};
    this.render();
  }

  prefer(settings) {
    remember("settings", Object.assign(this.settings, settings));
    this.render();
  }

  /** Every (student, question) of the section has a number, in the order in which they are marked. */
  get steps() {
    const { students } = this.classroom;
    const width = this.section.questions.length;
    const byQuestion = this.section.written && this.settings.byQuestion;
    const row = this.classroom.position(this.student.id);
    const column = this.section.questions.indexOf(this.question);
    const at = (step) => {
      const [student, question] = byQuestion
        ? [step % students.length, Math.floor(step / students.length)]
        : [Math.floor(step / width), step % width];
      return { student: students[student].id, question: this.section.questions[question].key };
    };
    const current = byQuestion ? column * students.length + row : row * width + column;
    return { current, count: students.length * width, at };
  }

  /** The mark with this tab's unsaved edits laid over it, or undefined. */
  mark(student, question) {
    const edit = this.#waiting(student, question, false);
    if (!edit) return student.marks[question];
    const stale = edit.answer !== (student.answers[question] ?? "");
    return edit.credit === null ? undefined : { credit: edit.credit, stale, unsaved: true };
  }

  /** The credit that counts, or null. */
  credit(student, question) {
    const mark = this.mark(student, question);
    return mark && !mark.stale ? mark.credit : null;
  }

  comment(student, question) {
    const edit = this.#waiting(student, question, true);
    return edit?.comment ?? student.comments[question] ?? "";
  }

  #waiting(student, question, isComment) {
    if (!this.outbox.waiting.length) return undefined;
    return [student.id, ...student.formerIds]
      .map((id) => this.outbox.newest(id, question, isComment))
      .find((edit) => edit?.sitting === student.sitting);
  }

  /** Sign and send the edits of one step, and return them with their ids: `step.number`. */
  submit(edits) {
    this.#lastStepMs = Math.max(Date.now(), this.#lastStepMs + 1);
    const step = `${this.#lastStepMs}-${randomId()}`;
    const signature = { marker: this.settings.marker, browser: this.browser };
    const signed = edits.map((edit, number) => ({
      ...edit,
      ...signature,
      id: `${step}.${number}`,
    }));
    this.outbox.add(signed);
    return signed;
  }

  get matches() {
    return search(this.classroom.students, this.query);
  }

  local(text) {
    return text[this.settings.language];
  }

  say(key, values = {}) {
    return this.local(this.words[key]).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  }

  nameOf(student) {
    if (!this.settings.hideNames) return student.name || student.id;
    return this.say("anonymous", { number: this.classroom.position(student.id) + 1 });
  }

  idOf(student) {
    const id = student.studentId || student.email || student.id;
    return this.settings.hideNames || id === this.nameOf(student) ? "" : id;
  }

  creditLabel(credit) {
    if (credit === null || credit === undefined) return this.say("unmarked");
    if (credit === 0 || credit === 1) return this.say(credit ? "complete" : "incomplete");
    if (credit === 0.5) return this.say("half");
    return this.say("partial", { percent: Math.round(credit * 100) });
  }

  /** "Li Wei · Diagnosis 2 · Complete" */
  describe(edit) {
    const student = this.classroom.student(edit.student);
    const places = this.rubric.sections.flatMap(({ title, questions }) =>
      questions.map(({ key }, index) => [key, `${this.local(title)} ${index + 1}`]),
    );
    const what = "comment" in edit ? this.say("comment") : this.creditLabel(edit.credit);
    const who = student ? this.nameOf(student) : edit.student;
    return [who, new Map(places).get(edit.question), what].filter(Boolean).join(" · ");
  }

  describeAll(edits, most = DESCRIBED_EDITS) {
    const described = edits.slice(0, most).map((edit) => this.describe(edit));
    const count = edits.length - described.length;
    return [...described, count && this.say("more_edits", { count })].filter(Boolean).join("; ");
  }
}

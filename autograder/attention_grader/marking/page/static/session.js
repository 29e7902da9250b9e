// One marker's visit: where they are, what they prefer, and the marks as they see them.

import { Classroom } from "./classroom.js";
import { Outbox } from "./outbox.js";

export const SHEET_TAB = -1;

export class Session {
  classroom = new Classroom();
  query = "";
  /** Which of the search's matches Enter would open. */
  highlighted = 0;
  flash = "";
  /** The failure of the last attempt to hear from the server. */
  connectionFailure = null;
  undoStack = [];
  // The answer on screen. It stays there through a regrade, until the marker moves or asks.
  #shown = null;

  constructor(setup, render) {
    Object.assign(this, setup, { render });
    const language = navigator.language.startsWith("zh") ? "zh" : "en";
    this.settings = { language, hideNames: false, byQuestion: true, marker: "" };
    Object.assign(this.settings, JSON.parse(localStorage.getItem("settings")));
    this.place = { tab: 0, question: 0, student: null };
    Object.assign(this.place, JSON.parse(sessionStorage.getItem(`place/${this.folder}`)));
    const accept = (reply) => this.classroom.accept(reply);
    this.outbox = new Outbox(`outbox/${this.folder}`, accept, render);
  }

  get section() {
    return this.rubric.sections[this.place.tab] ?? this.rubric.sections[0];
  }

  get question() {
    return this.section.questions[this.place.question] ?? this.section.questions[0];
  }

  get student() {
    return this.classroom.student(this.place.student) ?? this.classroom.students[0];
  }

  /** The written answer on screen, or undefined while it loads. */
  get answer() {
    const key = `${this.question.key}/${this.student.sitting}/${this.student.id}`;
    if (this.#shown?.key !== key || !this.#shown.answer) {
      const answer = this.classroom.answer(this.student, this.question.key, this.render);
      this.#shown = { key, answer };
    }
    return this.#shown.answer;
  }

  go(place) {
    Object.assign(this.place, { student: this.student?.id }, place);
    sessionStorage.setItem(`place/${this.folder}`, JSON.stringify(this.place));
    this.#shown = null;
    this.render();
  }

  prefer(settings) {
    localStorage.setItem("settings", JSON.stringify(Object.assign(this.settings, settings)));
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
      return { student: students[student].id, question };
    };
    const current = byQuestion ? column * students.length + row : row * width + column;
    return { current, count: students.length * width, at };
  }

  /** The mark with this tab's unsaved edits laid over it, or undefined. */
  mark(student, question) {
    const edit = this.outbox.newest(student.id, question, false);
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
    const edit = this.outbox.newest(student.id, question, true);
    return edit?.comment ?? student.comments[question] ?? "";
  }

  submit(...edits) {
    this.outbox.add(...edits.map((edit) => ({ ...edit, marker: this.settings.marker })));
  }

  /** The students whom the search finds, exact ids first. */
  get matches() {
    const words = folded(this.query).split(" ").filter(Boolean);
    if (!words.length) return this.classroom.students;
    const names = (one) => [one.id, one.studentId, one.email, one.name, ...one.formerIds].map(folded);
    // A Chinese name may be stored given name first, and is typed family name first.
    const text = (one) => {
      const parts = folded(one.name).split(/[ ,]+/);
      return [...names(one), parts.join(""), parts.reverse().join("")].join(" ");
    };
    const isExact = (one) => names(one).includes(words.join(" "));
    return this.classroom.students
      .filter((one) => words.every((word) => text(one).includes(word)))
      .sort((a, b) => isExact(b) - isExact(a));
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
}

/** Without case, accents or full-width forms. */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

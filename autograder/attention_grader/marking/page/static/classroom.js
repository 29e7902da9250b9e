// The students and their answers, as the server last described them.

import { get } from "./api.js";

const CACHED_ANSWERS = 200;
const byName = new Intl.Collator(undefined, { numeric: true });

export class Classroom {
  /** Sorted by id. */
  students = [];
  #byId = new Map();
  #positions = new Map();
  // How far into the server's feed each student's view is, so that a late reply cannot undo it.
  #freshness = new Map();
  #next = 0;
  #answers = new Map();
  #requested = new Set();

  /** Also by an id that has been joined with theirs. */
  student(id) {
    return this.#byId.get(id) ?? this.students.find(({ formerIds }) => formerIds.includes(id));
  }

  position(id) {
    return this.#positions.get(id) ?? -1;
  }

  /** Fetch what has changed since the last call. Returns the version of the rubric. */
  async catchUp() {
    const slices = [];
    do slices.push(await get("students", { since: slices.at(-1)?.next ?? this.#next }));
    while (slices.at(-1).more);
    const updates = slices.flatMap(({ students, next }) =>
      Object.entries(students).map(([id, student]) => [id, student, next]),
    );
    this.#next = slices.at(-1).next;
    this.#update(updates);
    return slices.at(-1).rubricVersion;
  }

  /** Take in the server's reply to a save. */
  accept({ student, next }) {
    this.#update([[student.id, student, next]]);
  }

  /** The student's current answer, or undefined while it is fetched; then `onLoad` is called. */
  answer(student, question, onLoad) {
    const { id, sitting, answers, likeness } = student;
    const key = [answers[question], likeness[question], question, sitting, id].join("/");
    if (!this.#answers.has(key) && !this.#requested.has(key)) {
      this.#requested.add(key);
      get("answer", { student: student.id, question })
        .then((answer) => {
          this.#answers.set(key, answer);
          if (this.#answers.size > CACHED_ANSWERS) {
            this.#answers.delete(this.#answers.keys().next().value);
          }
          onLoad();
        })
        // The page already says when the server is away, and the next redraw asks again.
        .catch(() => {})
        .finally(() => this.#requested.delete(key));
    }
    return this.#answers.get(key);
  }

  #update(updates) {
    let regrouped = false;
    for (const [id, student, freshness] of updates) {
      if (freshness < this.#freshness.get(id)) continue;
      this.#freshness.set(id, freshness);
      if (student) this.#byId.set(id, student);
      else this.#byId.delete(id);
      if (student && this.#positions.has(id)) this.students[this.position(id)] = student;
      else regrouped = true;
    }
    if (!regrouped) return;
    this.students = [...this.#byId.values()].sort((a, b) => byName.compare(a.id, b.id));
    this.#positions = new Map(this.students.map((student, index) => [student.id, index]));
  }
}

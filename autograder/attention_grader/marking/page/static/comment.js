// The comment box. It belongs to the answer on screen, or in an oral to the whole submission.
// Enter starts a line, as in any text box. If it left the box, the words typed next would mark.

const PAUSE_MS = 800;

export class CommentBox {
  // Whose comment is in the box, and its text when last saved or loaded.
  #target = null;
  #timer = null;
  // While an input method composes a word: the text without that word's half-typed letters.
  #beforeComposing = null;

  constructor(session, textarea) {
    Object.assign(this, { session, textarea });
    textarea.maxLength = session.commentChars;
    const typed = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.save(), PAUSE_MS);
      session.render();
    };
    textarea.oninput = typed;
    textarea.onfocus = session.render;
    textarea.onblur = () => {
      this.save();
      session.render();
    };
    textarea.addEventListener("compositionstart", () => (this.#beforeComposing = textarea.value));
    textarea.addEventListener("compositionend", () => {
      this.#beforeComposing = null;
      typed();
    });
  }

  get isDirty() {
    return this.#target !== null && this.textarea.value.trim() !== this.#target.text;
  }

  save() {
    const target = this.#target;
    const comment = (this.#beforeComposing ?? this.textarea.value).trim();
    if (!target || comment === target.text) return;
    const { student, sitting, question, text: previous, place } = target;
    const edit = { student, sitting, question, previous, comment };
    target.text = comment;
    // The pauses of one stretch of typing are undone together.
    if (target.step) target.step.edits[0].comment = comment;
    else this.session.undoStack.push((target.step = { place, edits: [{ ...edit }] }));
    this.session.submit([edit]);
  }

  draw() {
    const { session, textarea } = this;
    const { student, section, place } = session;
    const question = section.written ? session.question.key : "";
    textarea.placeholder = session.say(section.written ? "comment_question" : "comment_whole");
    textarea.ariaLabel = textarea.placeholder;
    const isSame = session.classroom.student(this.#target?.student) === student;
    if (isSame && this.#target.question === question && document.activeElement === textarea) return;
    this.save();
    const text = session.comment(student, question);
    this.#target = { student: student.id, sitting: student.sitting, question, text, place };
    textarea.value = text;
  }
}

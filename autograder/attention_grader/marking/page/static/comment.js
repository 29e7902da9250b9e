// The comment box. It belongs to the answer on screen, or in an oral to the whole submission.

const PAUSE_MS = 800;

export class CommentBox {
  // Whose comment is in the box, and its text when last saved or loaded.
  #target = null;
  #timer = null;

  constructor(session, textarea) {
    Object.assign(this, { session, textarea });
    textarea.maxLength = session.commentChars;
    textarea.oninput = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.save(), PAUSE_MS);
      session.render();
    };
    textarea.onblur = () => this.save();
    textarea.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      textarea.blur();
    };
  }

  get isDirty() {
    return this.#target !== null && this.textarea.value.trim() !== this.#target.text;
  }

  save() {
    if (!this.isDirty) return;
    const { student, sitting, question, text: previous, place } = this.#target;
    const edit = { student, sitting, question, previous, comment: this.textarea.value.trim() };
    this.#target.text = edit.comment;
    // The pauses of one stretch of typing are undone together.
    if (this.#target.step) this.#target.step.edits[0].comment = edit.comment;
    else this.session.undoStack.push((this.#target.step = { place, edits: [{ ...edit }] }));
    this.session.submit(edit);
  }

  draw() {
    const { session, textarea } = this;
    const { student, section } = session;
    const question = section.written ? session.question.key : "";
    textarea.placeholder = session.say(section.written ? "comment_question" : "comment_whole");
    textarea.ariaLabel = textarea.placeholder;
    const moved = this.#target?.student !== student.id || this.#target?.question !== question;
    if (!moved && document.activeElement === textarea) return;
    this.save();
    const text = session.comment(student, question);
    const place = { ...session.place, student: student.id };
    this.#target = { student: student.id, sitting: student.sitting, question, text, place };
    textarea.value = text;
  }
}

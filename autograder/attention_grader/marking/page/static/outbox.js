// Edits on their way to the server, in order. One leaves only when the server has answered it.

import { post } from "./api.js";

const RETRY_MS = 1500;
const NEVER_ACCEPTABLE = [400, 413];

export class Outbox {
  /** The last failure, while the first edit cannot be delivered. */
  failure = null;
  #sending = false;

  /** `waiting` and `refused` outlive a reload, and a restart of the server on the same port. */
  constructor(storageKey, onReply, onChange) {
    Object.assign(this, { storageKey, onReply, onChange, waiting: [], refused: [] });
    Object.assign(this, JSON.parse(sessionStorage.getItem(storageKey)));
  }

  add(...edits) {
    this.waiting.push(...edits);
    this.#changed();
    this.send();
  }

  dismiss(refusal) {
    this.refused = this.refused.filter((other) => other !== refusal);
    this.#changed();
  }

  /** The newest waiting edit of a mark, or with `isComment` of a comment. */
  newest(student, question, isComment) {
    return this.waiting.findLast(
      (edit) =>
        edit.student === student && edit.question === question && "comment" in edit === isComment,
    );
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.waiting.length) {
      this.failure = await this.#deliver(this.waiting[0]);
      if (!this.failure) this.waiting.shift();
      this.#changed();
      if (this.failure) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#sending = false;
  }

  /** Returns the failure if it is worth trying again. */
  async #deliver(edit) {
    try {
      const reply = await post("edits", edit);
      this.onReply(reply);
      if (!reply.saved) this.refused.push({ edit, theirs: reply.student.marks[edit.question] });
    } catch (error) {
      if (!NEVER_ACCEPTABLE.includes(error.status)) return error;
      this.refused.push({ edit, reason: error.message });
    }
    return null;
  }

  #changed() {
    const { waiting, refused } = this;
    sessionStorage.setItem(this.storageKey, JSON.stringify({ waiting, refused }));
    this.onChange();
  }
}

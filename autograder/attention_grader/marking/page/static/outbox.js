// Edits on their way to the server, in order. One leaves only when the server has answered it.

import { ADDRESS_EXPIRED, post } from "./api.js";

const RETRY_MS = 1500;
const NEVER_ACCEPTABLE = [400, 413];

export class Outbox {
  /** The last failure, while the first edit cannot be delivered. */
  failure = null;
  waiting = [];
  /** `{edit, theirs}` if a mark was in the way, else `{edit, reason}`. */
  refused = [];
  #sending = false;
  #newest = new Map();

  /**
   * Each edit is stored until it is settled, and a tab that opens takes over all that are. Two tabs
   * may then send the same one, which the server saves once.
   */
  constructor(prefix, onReply, onChange) {
    Object.assign(this, { prefix, onReply, onChange });
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    for (const stored of keys.sort().map((key) => JSON.parse(localStorage.getItem(key)))) {
      if (stored.theirs || stored.reason) this.refused.push(stored);
      else this.waiting.push(stored.edit);
    }
    this.#index();
    addEventListener("storage", ({ key, newValue }) => {
      if (newValue === null) this.dismiss(({ edit }) => prefix + edit.id === key);
    });
  }

  /** Their ids must sort in the order in which they were made. */
  add(edits) {
    for (const edit of edits) this.#store({ edit });
    this.waiting.push(...edits);
    this.#index();
    this.#dropOvertaken();
    this.onChange();
    this.send();
  }

  dismiss(isSettled) {
    const settled = this.refused.filter(isSettled);
    if (!settled.length) return;
    for (const { edit } of settled) localStorage.removeItem(this.prefix + edit.id);
    this.refused = this.refused.filter((refusal) => !settled.includes(refusal));
    this.onChange();
  }

  /** The newest waiting edit of a mark, or with `isComment` of a comment. */
  newest(student, question, isComment) {
    return this.#newest.get(placeKey(student, question, isComment));
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.waiting.length && this.failure?.status !== ADDRESS_EXPIRED) {
      this.failure = await this.#deliver(this.waiting[0]);
      if (!this.failure) this.waiting.shift();
      this.#index();
      this.#dropOvertaken();
      this.onChange();
      if (this.failure) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#sending = false;
  }

  /** Returns the failure if the edit may yet be saved. */
  async #deliver(edit) {
    let refusal;
    try {
      const reply = await post("edits", edit);
      this.onReply(reply);
      refusal = reply.theirs && { edit, theirs: reply.theirs };
    } catch (error) {
      if (!NEVER_ACCEPTABLE.includes(error.status)) return error;
      refusal = { edit, reason: error.message };
    }
    if (refusal) this.refused.push(this.#store(refusal));
    else localStorage.removeItem(this.prefix + edit.id);
    return null;
  }

  /** Once its marker has undone a refused mark or given another, it must not be offered again. */
  #dropOvertaken() {
    this.dismiss(({ edit }) => this.newest(edit.student, edit.question, "comment" in edit));
  }

  #store(item) {
    localStorage.setItem(this.prefix + item.edit.id, JSON.stringify(item));
    return item;
  }

  #index() {
    const keyed = (edit) => [placeKey(edit.student, edit.question, "comment" in edit), edit];
    this.#newest = new Map(this.waiting.map(keyed));
  }
}

function placeKey(student, question, isComment) {
  return `${student}/${question}/${isComment}`;
}

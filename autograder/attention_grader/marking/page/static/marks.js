// Giving marks and taking them back: the only code that turns a key or a button into a mark.

/** Save edits as one step that can be undone, which leads back to `place`. */
export function record(session, edits, place = session.place) {
  if (!edits.length) return;
  session.flash = session.describeAll(edits);
  session.undoStack.push({ place, edits: session.submit(edits) });
  session.render();
}

export function undo(session) {
  const step = session.undoStack.pop();
  if (!step) return;
  // The server works out which mark then stands. `credit` is only for showing until it has.
  const reversed = ({ id, replacing, ...edit }) =>
    "comment" in edit
      ? { ...edit, comment: edit.previous, previous: edit.comment }
      : { ...edit, credit: edit.previous, takesBack: id };
  session.flash = session.say("undone", { edit: session.describeAll(step.edits) });
  session.submit(step.edits.map(reversed));
  session.go({ ...step.place, finished: false });
}

function markEdit(session, student, question, credit, answer = student.answers[question] ?? "") {
  const mark = session.mark(student, question);
  // A stale mark belongs to the answer on screen only if a regrade came while that was open.
  const onScreenIsOld = answer !== (student.answers[question] ?? "");
  // A carried or adjusted one is no mark of this sitting: an undo brings it back by itself.
  const isGiven = mark?.stale === onScreenIsOld && !mark.carriedFrom && !mark.adjusted;
  const previous = isGiven ? mark.credit : null;
  return { student: student.id, sitting: student.sitting, question, credit, answer, previous };
}

/** The word for why the mark cannot go to what the marker is looking at, if it cannot. */
function obstacle(session, credit) {
  const { student, question, section, place } = session;
  if (session.hasOtherAttempt) return "other_attempt_refused";
  if (place.finished && credit !== null) return "finished_refused";
  if (section.written && !session.answer) return "not_loaded";
  if (credit === 0.5 && !student.halves.includes(question.key)) return "no_half_marks";
}

/** A credit of null clears the mark. Returns whether it was taken. */
export function give(session, credit) {
  const { student, question, section } = session;
  const word = obstacle(session, credit);
  if (word) {
    session.flash = session.say(word);
    session.render();
    return false;
  }
  const answer = section.written ? session.answer.fingerprint : "";
  const students = credit === null ? [] : followers(session);
  record(session, [
    markEdit(session, student, question.key, credit, answer),
    ...students.map((other) => markEdit(session, other, question.key, credit)),
  ]);
  return true;
}

/** The other students whose answer is identical to the one on screen. */
export function identical(session) {
  const { student, question, section, classroom } = session;
  const likeness = section.written && session.answer?.likeness;
  if (!likeness) return [];
  return classroom.students.filter(
    (one) => one !== student && one.likeness[question.key] === likeness,
  );
}

/** Those who get the same mark. Changing a mark is for one student, so that exceptions can be made. */
export function followers(session) {
  const isUnmarked = (one) => session.credit(one, session.question.key) === null;
  return isUnmarked(session.student) ? identical(session).filter(isUnmarked) : [];
}

/** Those with an identical answer who lack the mark that this one has. */
export function markedOtherwise(session) {
  const { key } = session.question;
  const credit = session.credit(session.student, key);
  if (credit === null || session.isOutdated) return [];
  return identical(session).filter((one) => session.credit(one, key) !== credit);
}

export function markIdenticalAlike(session) {
  const { key } = session.question;
  const credit = session.credit(session.student, key);
  record(
    session,
    markedOtherwise(session).map((one) => markEdit(session, one, key, credit)),
  );
}

/** Whether the answer has been marked along with an identical one that comes before it. */
export function isRepeat(session, student, question) {
  const likeness = student.likeness[question];
  const credit = session.credit(student, question);
  const isAlike = (one) =>
    one.likeness[question] === likeness && session.credit(one, question) === credit;
  return (
    Boolean(likeness) && credit !== null && session.classroom.students.find(isAlike) !== student
  );
}

/** The student's written questions that have neither an answer nor a mark. */
export function unanswered(session, student) {
  return session.section.questions
    .map(({ key }) => key)
    .filter((key) => student.unanswered.includes(key) && session.credit(student, key) === null);
}

/** Not those whose notebook could not be read or graded: they may well have answered. */
export function withBlanks(session) {
  return session.classroom.students.filter(
    (one) => ["graded", "missing"].includes(one.status) && unanswered(session, one).length,
  );
}

export function zeroUnanswered(session, students) {
  const zeros = (one) => unanswered(session, one).map((key) => markEdit(session, one, key, 0));
  record(session, students.flatMap(zeros));
}

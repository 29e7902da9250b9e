// The state of saving, and the bars that tell of an outage, a refused edit or a replaced mark.

import { ADDRESS_EXPIRED } from "./api.js";
import { button, byId, element, redraw } from "./dom.js";
import { record } from "./marks.js";
import { recall, remember } from "./remembered.js";

const LISTED_EDITS = 8;

export function drawSaveState(session, isTyping) {
  const { waiting, refused, failure } = session.outbox;
  const count = refused.length + (failure ? waiting.length : 0);
  let [state, word] = ["saved", "saved"];
  if (count) [state, word] = ["failed", "not_saved"];
  else if (session.connectionFailure) [state, word] = ["failed", "offline"];
  else if (waiting.length || isTyping) [state, word] = ["saving", "saving"];
  byId("save-state").className = state;
  redraw(byId("save-state"), [word, count, session.settings], () => session.say(word, { count }));

  const outage = session.connectionFailure ?? failure;
  const replaced = replacedMarks(session);
  redraw(byId("alerts"), [outage, outage && waiting, refused, replaced, session.settings], () => [
    outage && outageAlert(session, outage),
    ...byStep(refused).map((refusals) => refusalAlert(session, refusals)),
    replaced.length > 0 && replacedAlert(session, replaced),
  ]);
}

function outageAlert(session, outage) {
  const listed = session.describeAll(session.outbox.waiting, LISTED_EDITS);
  const word = outage.status === ADDRESS_EXPIRED ? "server_restarted" : "server_gone";
  const cause = outage.status === 503 ? outage.message : session.say(word, { port: location.port });
  return element(
    "div.alert",
    {},
    element("p", {}, cause),
    listed && element("p", {}, element("b", {}, session.say("waiting_edits")), " ", listed),
  );
}

/** One key can mark many identical answers, and is then asked about once. */
function byStep(refused) {
  const steps = new Map();
  for (const refusal of refused) {
    const key = [refusal.edit.id.split(".")[0], Boolean(refusal.theirs)].join();
    steps.set(key, [...(steps.get(key) ?? []), refusal]);
  }
  return [...steps.values()];
}

function refusalAlert(session, refusals) {
  const lines = refusals.map(({ edit, theirs, reason }) =>
    session.say(theirs ? "conflict" : "refused", {
      edit: session.describe(edit),
      reason,
      marker: theirs?.marker,
      theirs: session.creditLabel(theirs?.credit),
    }),
  );
  const dismiss = () => session.outbox.dismiss((refusal) => refusals.includes(refusal));
  const replacing = ({ edit, theirs }) => ({
    ...edit,
    previous: theirs.credit,
    replacing: theirs.time,
  });
  const insist = () => record(session, refusals.map(replacing), session.placeOf(refusals[0].edit));
  const choices = refusals[0].theirs
    ? [button("", dismiss, session.say("keep_theirs")), button("", insist, session.say("use_mine"))]
    : button("", dismiss, session.say("close"));
  return element("div.alert", {}, paragraphs(lines), choices);
}

/** This marker's marks that another has replaced since they last closed the bar. */
function replacedMarks(session) {
  const { browser, settings, classroom } = session;
  const told = recall(`told-${session.folder}`) ?? "";
  const name = settings.marker.trim() || session.marker;
  const isNamed = (mark) => mark.marker === name && name !== session.marker;
  const isMine = (mark) => isNamed(mark) || (mark.marker === name && mark.browser === browser);
  return classroom.students.flatMap((student) =>
    student.replaced
      .filter(({ was }) => isNamed(was) || was.browser === browser)
      .filter(({ now }) => !isMine(now) && now.time > told)
      .map((replacement) => ({ student: student.id, ...replacement })),
  );
}

function replacedAlert(session, replaced) {
  const lines = replaced.map(({ student, question, was, now }) =>
    session.say("replaced", {
      edit: session.describe({ student, question, credit: was.credit }),
      marker: now.marker,
      theirs: session.creditLabel(now.credit),
    }),
  );
  const close = () => {
    remember(
      `told-${session.folder}`,
      replaced
        .map(({ now }) => now.time)
        .sort()
        .at(-1),
    );
    session.render();
  };
  return element("div.alert.news", {}, paragraphs(lines), button("", close, session.say("close")));
}

function paragraphs(lines) {
  return element(
    "div",
    {},
    lines.map((line) => element("p", {}, line)),
  );
}

// The dialog that adds a student who submitted nothing, and renames or removes one.

import { post } from "./api.js";
import { byId } from "./dom.js";

/** With `student`, it corrects that one. `open` is called with whom the page should then show. */
export function showAdded(session, student, open) {
  const [identifier, name, remove] = ["identifier", "name", "remove"].map((id) =>
    byId(`add-${id}`),
  );
  byId("add-title").textContent = session.say(student ? "correct_title" : "add_title");
  byId("add-explained").textContent = session.say(student ? "correct_explained" : "add_explained");
  byId("add-save").textContent = session.say(student ? "save" : "add");
  byId("add-problem").textContent = "";
  identifier.value = student?.id ?? "";
  name.value = student?.name ?? "";
  remove.hidden = !student;

  const send = async (path, fields) => {
    try {
      const reply = await post(path, { ...fields, marker: session.settings.marker });
      await session.classroom.catchUp();
      byId("add").close();
      if (reply.student) open(reply.student);
      else session.render();
    } catch (error) {
      byId("add-problem").textContent = error.message || session.say("offline");
    }
  };
  byId("add-form").onsubmit = (event) => {
    event.preventDefault();
    const fields = { identifier: identifier.value, name: name.value };
    send(student ? "renamings" : "students", { student: student?.id, ...fields });
  };
  remove.onclick = () => {
    const values = { who: student.id, count: Object.keys(student.marks).length };
    if (confirm(session.say("remove_sure", values))) send("removals", { student: student.id });
  };
  byId("add").showModal();
}

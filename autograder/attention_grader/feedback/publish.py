"""Writing one student's `results.json` and `feedback.html`."""

import msgspec

from attention_grader.feedback.content import Feedback
from attention_grader.feedback.folder import ResultsFolder
from attention_grader.feedback.page import feedback_page
from attention_grader.feedback.results import Results
from attention_grader.files import write_atomically
from attention_grader.intake.models import Person
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.rubric import Rubric
from attention_grader.scoring.score import Score

RESULTS_FILE = "results.json"
PAGE_FILE = "feedback.html"


def publish(
    folder: ResultsFolder, rubric: Rubric, person: Person, findings: Findings | None, marks: Marks
) -> Score:
    """Both files are derived, so they are simply written again when a mark changes."""
    feedback = Feedback(rubric, findings, marks)
    results = msgspec.json.encode(Results(feedback, count_manual=True).as_json())
    page = feedback_page(feedback, person)
    write_atomically(folder.path / person.id / RESULTS_FILE, msgspec.json.format(results))
    write_atomically(folder.path / person.id / PAGE_FILE, page.encode("utf-8"))
    return feedback.score

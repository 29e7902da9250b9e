"""An upload's notebook, or the findings that say why it has none to grade."""

from attention_grader.grading.bundle import Bundle
from attention_grader.grading.engine import _explain, fault
from attention_grader.intake.models import Notebook, RefusalError
from attention_grader.intake.read import read
from attention_grader.intake.upload import Submission
from attention_grader.scoring.findings import Findings


def notebook_or_findings(submission: Submission, bundle: Bundle) -> Notebook | Findings:
    try:
        return read(submission, bundle.handout)
    except RefusalError as refusal:
        language = refusal.language or "en"
        return Findings(refusal.status, language, bundle.handout.variant, problem=refusal.message)
    except Exception as error:
        return fault(bundle, _explain(error))

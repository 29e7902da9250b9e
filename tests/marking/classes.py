"""A small graded class, and ways to give it marks and to read them back."""

import csv

from attention_grader.marking.sheets import export_sheet, import_sheets
from tests import records
from tests.submitting import read_results, summary

QUESTIONS = records.DIAGNOSIS + records.ORAL
ALL_RIGHT = dict.fromkeys(QUESTIONS, 1)


def student(key, number, name, student_id, found=None):
    email = f"{key}@example.edu"
    lms_ids = {"gradescope": str(number)}
    return records.record(
        key, found, name=name, student_id=student_id, email=email, lms_ids=lms_ids
    )


ANN = student("ann", 501, "Ann Aster", "20260101")
BO = student("bo", 502, "小波 李", "00012345")
CY = student("cy", 503, "Cy Cedar", "20260103", records.findings(lab=records.SCALE))


def answering(record, **written):
    """The same student after a resubmission that changed these answers."""
    findings = records.findings(written=record.findings.written | written)
    return records.replace(record, findings=findings)


class Course:
    def __init__(self, root, students=(ANN, BO, CY)):
        self.root = root
        self.results = root / "结果 folder"
        self.folder = records.results_folder(self.results, students)

    def sheet(self, name, *rows):
        """A CSV file of these rows, each a dict by column."""
        with (self.root / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
            writer.writeheader()
            writer.writerows(rows)
        return self.root / name

    def text(self, name, content, encoding="utf-8"):
        (self.root / name).write_bytes(content.encode(encoding))
        return self.root / name

    def exported(self, **options):
        """The rows of a freshly exported sheet, by student."""
        export_sheet(self.results, self.root / "export.csv", **options)
        with (self.root / "export.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def take(self, *sheets, **options):
        return "\n".join(import_sheets(self.results, sheets, "tester", **options))

    def give(self, student, **cells):
        return self.take(self.sheet("given.csv", {"student": student, **cells}), overwrite=True)

    def entries(self):
        """Each student's latest attempt."""
        return {student: standing.latest for student, standing in self.folder.standings().items()}

    def marks(self, student):
        return self.entries()[student].marks

    def credits(self):
        return {key: one.marks.credits for key, one in self.entries().items() if one.marks.credits}

    def summary(self, student):
        return summary(read_results(self.results / student))

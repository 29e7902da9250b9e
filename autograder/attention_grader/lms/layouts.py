"""How each LMS lays its gradebook out, and what its importer needs back."""

import re
from dataclasses import replace

from attention_grader.lms.header import EMAIL, USERNAME, Header
from attention_grader.lms.models import GradeColumn, Holds, LmsFile
from attention_grader.tables.cells import fold, number

_CANVAS_IDENTITY = (
    "id",
    "sis user id",
    "sis login id",
    "integration id",
    "root account",
    "section",
)
_CANVAS_ITEM = re.compile(r"(?P<title>.*?) ?[(（]\d+[)）]", re.S)
_MOODLE_ITEM = re.compile(
    r"(?:[^:：]*[:：])?(?P<title>.*)[(（](?:real|实数|分数)[)）]", re.I | re.S
)
_BLACKBOARD_ITEM = re.compile(
    r"(?P<title>.*?)\s*(?:\[[^\[\]:：]*[:：]\s*(?P<points>[^\[\]]*)\])?\s*\|\d+", re.S
)
_BLACKBOARD_POINTS = re.compile(r"(?P<points>[\d.,]+)\s*(?P<display>.*)")
_BLACKBOARD_DISPLAYS: dict[str, Holds] = {
    "complete/incomplete": "verdict",
    "完成/未完成": "verdict",
    "text": "text",
    "文本": "text",
    **dict.fromkeys(("percentage", "letter", "百分比", "字母"), "other"),
}
_BRIGHTSPACE_ITEM = re.compile(
    r"(?P<title>.*) (?P<kind>Points|Text) Grade"
    r"(?:\s*<(?P<type>\w*).*?(?:MaxPoints:\s*(?P<points>[\d.,]+).*)?>)?",
    re.I | re.S,
)
# Moodle skips a grade that was changed after this time.
_MOODLE_MODIFIED = re.compile(r"last modified \(grade\)|.*修改.*[(（](?:成绩|评分)[)）]", re.I)


def _canvas(header: Header) -> LmsFile | None:
    is_plain_export = header.has("student", "lastname") and header.items(_CANVAS_ITEM)
    has_sis_ids = header.has("sis login id", "sis user id")
    if not (header.has("id") and (has_sis_ids or (is_plain_export and header.has("section")))):
        return None
    table, names = header.table, (header.find("student"), *header.split_name())
    students = header.students(
        names,
        lms_id=header.find("id"),
        student_id=header.find("sis user id"),
        login=header.find("sis login id"),
    )
    extra, enrolled = [], []
    for student in students:
        if fold(student.name) == "points possible":
            extra.append(student.row)
        elif fold(student.name) not in ("student, test", "test student") or student.student_id:
            enrolled.append(student)
    columns = [
        GradeColumn(at, item[0], item["title"], number(table.cell(extra[0], at)) if extra else None)
        for at, item in header.items(_CANVAS_ITEM)
    ]
    # The importer counts its way along these, so none may be left out.
    leading = (*names, *map(header.find, _CANVAS_IDENTITY))
    return LmsFile(table, "canvas", enrolled, columns, header.frame(leading, extra))


def _brightspace(header: Header) -> LmsFile | None:
    if not header.has("end-of-line indicator", "orgdefinedid"):
        return None
    student_id, login = header.find("orgdefinedid"), header.find(*USERNAME)
    students = header.students(
        header.split_name(), student_id=student_id, login=login, email=header.find(*EMAIL)
    )
    kinds: dict[str, Holds] = {"passfail": "verdict", "text": "text"}
    columns = [
        GradeColumn(
            index,
            item[0],
            item["title"],
            number(item["points"] or ""),
            kinds.get(fold(item["type"] or item["kind"]), "points"),
        )
        for index, item in header.items(_BRIGHTSPACE_ITEM)
    ]
    frame = header.frame([student_id, login, header.find("end-of-line indicator")])
    return LmsFile(header.table, "brightspace", list(students), columns, frame)


def _blackboard(header: Header) -> LmsFile | None:
    items = header.items(_BLACKBOARD_ITEM)
    if not items:
        return None
    # In any language the first columns are last name, first name, username and student id.
    named = header.has(*USERNAME)
    username = header.find(*USERNAME) if named else 2
    student_id = header.find("student id", "学生 id", "学号") if named else 3
    name = header.split_name() if named else (1, 0)
    students = header.students(name, lms_id=username, login=username, student_id=student_id)
    comment = header.find("feedback to learner", "给学习者的反馈", "对学习者的反馈")
    # Comments are downloaded with one column only, and follow it.
    commented = max((index for index, _ in items if index < (comment or 0)), default=None)
    columns = []
    for index, item in items:
        stated = _BLACKBOARD_POINTS.fullmatch(item["points"] or "")
        # A calculated column has "up to" before its points.
        if stated or item["points"] is None:
            points = number(stated["points"]) if stated else None
            holds = _BLACKBOARD_DISPLAYS.get(fold(stated["display"]) if stated else "", "points")
            column = GradeColumn(index, item[0], item["title"], points, holds)
            if index == commented:
                comment_format = header.find("feedback format", "反馈格式")
                column = replace(column, comment=comment, comment_format=comment_format)
            columns.append(column)
    frame = header.frame([*name, username, student_id])
    return LmsFile(header.table, "blackboard", list(students), columns, frame)


def _moodle_worksheet(header: Header) -> LmsFile | None:
    identifier, grade = header.find("identifier", "标识符"), header.find("grade", "成绩")
    if identifier is None or grade is None:
        return None
    table, name = header.table, header.find("full name", "全名", "姓名")
    students = header.students(
        [name],
        lock=header.find("grade can be changed", "允许更改成绩"),
        lms_id=identifier,
        **header.key_columns(),
    )
    # The identifier is "Participant 7301"; the download has only the number.
    numbered = [replace(s, lms_id=re.sub(r"^\D+", "", s.lms_id)) for s in students]
    maximum = header.find("maximum grade", "最高成绩", "最高分")
    points = number(table.cell(numbered[0].row, maximum)) if numbered else None
    column = GradeColumn(grade, table.cell(header.row, grade), None, points)
    column = replace(column, comment=header.find("feedback comments", "反馈评语", "评语反馈"))
    if (at := header.find("scale", "等级")) is not None and numbered:
        scale = tuple(name.strip() for name in table.cell(numbered[0].row, at).splitlines())
        column = replace(column, holds="verdict" if len(scale) == 2 else "other", scale=scale)
    times = [index for index, _ in header.items(_MOODLE_MODIFIED)]
    # Where the heading that the importer needs is not known, it could be any of the others.
    needed = times or [at for at in range(len(table.rows[header.row])) if at != column.comment]
    frame = header.frame([identifier, name, *header.key_columns().values(), *needed])
    return LmsFile(table, "moodle", numbered, [column], frame)


def _moodle_gradebook(header: Header) -> LmsFile | None:
    items, keys = header.items(_MOODLE_ITEM), header.key_columns()
    identified = any(column is not None for column in keys.values())
    if not (identified and (items or header.has("last downloaded from this course"))):
        return None
    columns = [GradeColumn(index, item[0], item["title"].strip()) for index, item in items]
    students = header.students(header.split_name(), lock=None, **keys)
    # By this time, Moodle refuses to undo a grade that was changed after the export.
    exported = header.find("last downloaded from this course", "最后从此课程下载")
    frame = header.frame([*header.split_name(), *keys.values(), exported])
    return LmsFile(header.table, "moodle", list(students), columns, frame)


LMS_READERS = (_canvas, _brightspace, _blackboard, _moodle_worksheet, _moodle_gradebook)

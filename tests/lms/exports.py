"""The gradebook of the class in `tests.intake.downloads`, as each LMS exports it.

`render` puts five grades into this assignment's column: Mara's, Noé's, Ola's, Pat's and 王示例's.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Export:
    filename: str
    template: str
    ungraded: str = ""
    encoding: str = "utf-8"

    def render(self, *grades):
        cells = [*grades, *[None] * (5 - len(grades))]
        text = self.template.format(*(self.ungraded if cell is None else cell for cell in cells))
        return text.encode(self.encoding)


CANVAS = Export(
    "canvas.csv",
    """\
Student,ID,SIS User ID,SIS Login ID,Section,Chapter 30 (530),Chapter 3 (503),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,20.00,10.00,(read only)
"Mock, Mara",61,7700101,mmock,A,18.00,{},90.00
"D'Emo, Noé",62,7700102,n_demo,A,EX,{},
"Dummy, Ola",63,0000123,odummy,B,11.50,{},57.50
"Proxy, Pat",64,7700104,pproxy,B,,{},
"王, 示例",65,7700105,swang,B,20.00,{},100.00
"Student, Test",69,,9f3a,A,,,
""",
)
MOODLE_GRADEBOOK = Export(
    "moodle.csv",
    """\
"First name","Last name","ID number","Email address","Assignment: Chapter 3 (Real)",\
"Assignment: Chapter 3 (Percentage)","Course total (Real)","Last downloaded from this course"
Mara,Mock,7700101,mmock@example.org,{},-,18.00,1804000000
Noé,D'Emo,7700102,ndemo@example.org,{},-,-,1804000000
Ola,Dummy,0000123,odummy@example.org,{},-,11.50,1804000000
Pat,Proxy,7700104,pproxy@example.org,{},-,-,1804000000
示例,王,7700105,swang@example.org,{},-,20.00,1804000000
""",
    ungraded="-",
)
MOODLE_WORKSHEET = Export(
    "worksheet.csv",
    """\ufeff\
Identifier,"Full name","Email address",Grade,"Maximum Grade","Grade can be changed",\
"Last modified (grade)","Feedback comments"
"Participant 31","Mara Mock",mmock@example.org,{},10.00,Yes,-,"Two
lines, and a ""quote""."
"Participant 32","Noé D'Emo",ndemo@example.org,{},10.00,Yes,-,
"Participant 33","Ola Dummy",odummy@example.org,{},10.00,Yes,-,
"Participant 34","Pat Proxy",pproxy@example.org,{},10.00,Yes,-,
"Participant 35","示例 王",swang@example.org,{},10.00,Yes,-,
""",
)
BLACKBOARD = Export(
    "blackboard.xls",
    """\ufeff\
"Last Name";"First Name";"Username";"Student ID";"Chapter 3 total [Total Pts: up to 10 Score] |70";\
"Chapter 3 [Total Pts: 10 Score] |73"
"Mock";"Mara";"mmock";"7700101";"";"{}"
"D'Emo";"Noé";"n_demo";"";"";"{}"
"Dummy";"Ola";"odummy";"0000123";"";"{}"
"Proxy";"Pat";"pproxy";"7700104";"";"{}"
"王";"示例";"swang";"7700105";"";"{}"
""".replace(";", "\t"),
    ungraded="Needs Grading",
    encoding="utf-16-le",
)
BRIGHTSPACE = Export(
    "brightspace.csv",
    """\ufeff\
OrgDefinedId,Username,Last Name,First Name,Email,\
Chapter 3 Points Grade <Numeric MaxPoints:10 Weight:5 Category:Labs>,End-of-Line Indicator
#7700101,#mmock,Mock,Mara,mmock@example.org,{},#
#7700102,#n_demo,D'Emo,Noé,ndemo@example.org,{},#
#0000123,#odummy,Dummy,Ola,odummy@example.org,{},#
#7700104,#pproxy,Proxy,Pat,pproxy@example.org,{},#
#7700105,#swang,王,示例,swang@example.org,{},#
""".replace("\n", "\r\n"),
)
EXPORTS = (CANVAS, MOODLE_GRADEBOOK, MOODLE_WORKSHEET, BLACKBOARD, BRIGHTSPACE)

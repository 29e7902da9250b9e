"""Gradescope's exports for the class in `classes`, written from the documented layout."""

TITLES = [f"Diagnosis {n}" for n in range(1, 6)] + [f"Oral {n}" for n in range(1, 9)]
POINTS = ["0.4"] * 5 + ["0.25"] * 8


def grades(titles=TITLES, points=POINTS):
    """Ann has 9.55 with a partial mark, Bo awaits his oral, and Dee submitted nothing."""
    questions = [
        f"{number}{title and ': '}{title} ({worth} pts)"
        for number, (title, worth) in enumerate(zip(titles, points, strict=True), 2)
    ]
    return "\n".join(
        [
            "Name,SID,Email,Total Score,Max Points,Status,Submission ID,1: Autograder (6.0 pts),"
            + ",".join(questions),
            "Ann Aster,20260101,ann@example.edu,9.55,10.0,Graded,501,6.0,0.4,0.4,0.4,0.4,0.2"
            + ",0.25" * 7
            + ",0.0",
            "小波 李,12345,,6.1,10.0,Ungraded,502,6.0,0.1,0.0,0.0,0.0,0.0" + "," * 8,
            "Dee Dale,20260104,dee@example.edu,,10.0,Missing",
            "Total,,,15.65,30.0,,,12.0,0.5",
        ]
    )


def evaluations(score, comment=""):
    return (
        "Assignment Submission ID,Question Submission ID,Name,SID,Email,Score,Submission Time,"
        "Correct,Adjustment,Comments,Grader,Tags\n"
        f"501,9001,Ann Aster,20260101,ann@example.edu,{score},2026-10-15,true,,{comment},"
        "A Marker,\n"
        "\nPoint Values,,,,,,,0.4\nRubric Numbers,,,,,,,1\n"
    )

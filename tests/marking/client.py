"""A browser's requests, without the browser."""

from attention_grader.marking.page.app import create_app
from attention_grader.marking.page.state import MarkingState


class Client:
    def __init__(self, results, sitting=None):
        self.state = MarkingState(results, "tester", sitting)
        self.http = create_app(self.state, "secret").test_client()

    def post(self, path, **fields):
        return self.http.post(f"/secret/api/{path}", json=fields)

    def save(self, student="ann", question="oral_1", **fields):
        return self.post("edits", student=student, question=question, **fields)

    def students(self):
        feed, students = {"next": 0, "more": True}, {}
        while feed["more"]:
            feed = self.http.get(f"/secret/api/students?since={feed['next']}").json
            students |= feed["students"]
        return {key: student for key, student in students.items() if student}

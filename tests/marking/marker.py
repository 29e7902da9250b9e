"""Someone at the marking page, in chromium."""

from playwright.sync_api import expect

from tests import records
from tests.marking.classes import ANN, BO, CY

WAIT_MS = 30_000


def with_own_answers(student):
    """So that no two students' answers are identical."""
    written = {
        name: f"My answer to {name}, by {student.person.id[0]}" for name in records.DIAGNOSIS
    }
    return records.replace(student, findings=records.replace(student.findings, written=written))


STUDENTS = tuple(map(with_own_answers, (ANN, BO, CY)))


class Marker:
    """A script error or a broken content policy is noted in `errors`, and fails the test."""

    def __init__(self, page):
        self.page = page
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("console", self._note_violation)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("dialog", lambda dialog: dialog.accept())

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def open(self, server, name=None):
        self.page.goto(server.address)
        self.page.locator("#verdict").wait_for()
        if name:
            self.page.locator("#marker").press_sequentially(name)
            self.press("Enter")

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, timeout=WAIT_MS)

    def has_no_alert(self):
        expect(self.page.locator("#alerts")).to_be_empty(timeout=WAIT_MS)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.page.get_by_role("button", name=name).click()

    def mark(self, keys):
        """Like a person, wait for each written answer before marking it."""
        for key in keys:
            self.page.locator("#answer .prose").wait_for()
            self.press(key)

    def find(self, text):
        self.press("/")
        self.page.keyboard.type(text)
        self.press("Enter")

    def add(self, identifier):
        self.page.locator("[data-action=showAdd]").click()
        self.page.locator("#add-identifier").fill(identifier)
        self.press("Enter")
        self.sees("#student", identifier)

    def saved(self):
        self.sees("#save-state", "All saved")

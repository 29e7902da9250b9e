"""Finding a student, the question on a phone, and the class on paper."""

from playwright.sync_api import expect

from tests import records
from tests.marking.marker import WAIT_MS


def test_a_student_is_found_without_punctuation_and_by_pinyin(marker, course, start_server):
    names = {"s1": "Seán O’Brien-Day", "s2": "曾子涵", "s3": "吕蒙", "s4": "張偉"}
    for student, name in names.items():
        course.folder.hand_in(records.record(student, name=name))
    marker.open(start_server())
    typed = {
        "Seán O’Brien-Day": ["obrien", "O'Brien", "brien day sean"],
        "小波 李": ["lixiaobo", "xiaobo li", "lxb"],
        "曾子涵": ["zeng zihan"],
        "吕蒙": ["lvmeng", "lü meng"],
        "張偉": ["zhangwei"],
    }
    for name, queries in typed.items():
        for query in queries:
            marker.page.locator("#search").fill(query)
            expect(marker.page.locator("#students .who")).to_have_count(1, timeout=WAIT_MS)
            marker.sees("#students", name)


def test_the_question_being_marked_is_in_view_on_a_phone(marker, course, start_server):
    long = records.text("A point that takes up room. " * 20)
    manual = {
        name: records.replace(item, checklist=(long,))
        for name, item in records.RUBRIC.manual.items()
    }
    course.folder.start(1, records.replace(records.RUBRIC, manual=manual))
    marker.page.set_viewport_size({"width": 360, "height": 560})
    marker.open(start_server())
    prompt = marker.page.locator(".oral > .current .prompt > .prose")
    marker.press("t", *"1111111")
    marker.sees(".oral > .current", "Prompt of oral_8")
    expect(prompt).to_be_in_viewport(ratio=0.9, timeout=WAIT_MS)
    marker.press("1")
    marker.page.locator("#search").fill("cedar")
    marker.page.locator("#students button").click()
    marker.sees(".oral > .current", "Prompt of oral_1")
    expect(prompt).to_be_in_viewport(ratio=0.9, timeout=WAIT_MS)


def test_a_long_email_does_not_widen_the_printed_sheet(marker, course, start_server):
    course.folder.hand_in(records.record(f"{'a.very.long.name' * 6}@example.edu"))
    marker.open(start_server())
    marker.click("Oral sheet")
    marker.page.emulate_media(media="print")
    # The printable width of A4. A browser shrinks the print of whatever is wider.
    marker.page.set_viewport_size({"width": 718, "height": 1000})
    assert marker.page.evaluate("document.documentElement.scrollWidth") == 718

"""One made-up class, as each LMS names its download.

Mara is on time, Noé is late, Ola submits twice, Pat submits nothing and 王示例 is on time.
"""

GRADESCOPE_METADATA = """\
---
submission_901:
  :submitters:
  - :name: Mara Mock
    :sid: '7700101'
    :email: mmock@example.org
  :created_at: 2027-03-01 10:00:00.000000000 Z
  :results:
    output: |+
      submission_902:
        :submitters: []

...
  :history: []
submission_902:
  :submitters:
  - :name: Noé D'Emo
    :sid: 7700102
    :email: ndemo@example.org
  :results:
    output: 'a quote that ends at the margin

'
submission_903:
  :submitters:
  - :name: Ola Dummy
    :sid: 0000123
    :email: odummy@example.org
  :history:
  - :submitters:
    - :name: Someone Else
    :id: 800
submission_905:
  :submitters:
  - :name: 示例 王
    :sid: '7700105'
    :email: swang@example.org
...
"""


def gradescope(mara, noe, ola, wang, earlier):
    folders = {901: mara, 902: noe, 903: ola, 905: wang}
    files = {f"submission_{n}/chapter3.ipynb": content for n, content in folders.items()}
    files["submission_metadata.yml"] = GRADESCOPE_METADATA.encode()
    return {f"assignment_77_export/{name}": content for name, content in files.items()}


def canvas(mara, noe, ola, wang, earlier):
    return {
        "mockmara_61_8001_chapter3.ipynb": mara,
        "demonoé_LATE_62_8002_chapter_3_final.ipynb": noe,
        "dummyola_63_999_chapter3.ipynb": earlier,
        "dummyola_63_8003_chapter3-1.ipynb": ola,
        "王示例_65_8005_第三章.ipynb": wang,
    }


def moodle(mara, noe, ola, wang, earlier, joint="/"):
    folders = {"Mara Mock_31": mara, "Noé DEmo_32": noe, "Ola Dummy_33": ola, "示例 王_35": wang}
    return {f"{who}_assignsubmission_file{joint}chapter3.ipynb": nb for who, nb in folders.items()}


def blackboard(mara, noe, ola, wang, earlier):
    files = {}
    for name, user, time, content in (
        ("Mara Mock", "mmock", "03-01-10", mara),
        ("Noé D'Emo", "n_demo", "03-09-01", noe),
        ("Ola Dummy", "odummy", "03-02-09", ola),
        ("Ola Dummy", "odummy", "02-28-23", earlier),
        ("示例 王", "swang", "03-01-11", wang),
    ):
        attempt = f"Chapter_3_{user}_attempt_2027-{time}-00-00"
        files[f"{attempt}.txt"] = f"Name: {name} ({user})\nAssignment: Chapter_3\n".encode()
        files[f"{attempt}_chapter3.ipynb"] = content
    return files


def brightspace(mara, noe, ola, wang, earlier, joint="/"):
    folders = {
        "41-500 - Mara Mock - Mar 1, 2027 1000 AM": mara,
        "42-500 - Noé D'Emo - Mar 9, 2027 115 AM": noe,
        "43-500 - Ola Dummy - Mar 2, 2027 105 PM": ola,
        "43-500 - Ola Dummy - Mar 2, 2027 1259 PM": earlier,
        "43-500 - Ola Dummy - Mar 2, 2027 930 AM": earlier,
        "45-500 - 示例 王 - Mar 1, 2027 1100 AM": wang,
    }
    files = {f"{folder}{joint}chapter3.ipynb": content for folder, content in folders.items()}
    return files | {"index.html": b"<html></html>"}

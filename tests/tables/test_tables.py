import codecs
import io
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from attention_grader import limits
from attention_grader.errors import UserError
from attention_grader.tables.cells import number
from attention_grader.tables.io import read_tables, write_changed, write_table


@pytest.fixture
def read(tmp_path):
    def read(content, name="sheet.csv"):
        (tmp_path / name).write_bytes(content)
        return read_tables(tmp_path / name)

    return read


def workbook_bytes(*rows, replace=(b"", b"")):
    """`replace` edits the worksheet's XML, to imitate what other programs write."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    saved, edited = io.BytesIO(), io.BytesIO()
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(edited, "w") as target:
        assert replace[0] in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, content.replace(*replace) if "sheet1" in name else content)
    return edited.getvalue()


CHINESE = [
    "好",
    "李",
    "不错",
    "补考",
    "杨芳",
    "迟到",
    "√",
    "“好”",
    "张玥，缺少断言",
    "這題回答不完整",
    "张喆",
    "α",
]
WESTERN = ["Zoé", "José Müller", "très détaillé", "good – but “thin”", "You didn’t scale", "Müller"]


@pytest.mark.parametrize("blank_rows", [0, 300])
@pytest.mark.parametrize(
    ("encoding", "samples"),
    [("gbk", CHINESE), ("cp1252", WESTERN)]
    + [(encoding, CHINESE + WESTERN) for encoding in ("utf-8", "utf-8-sig", "utf-16")],
)
def test_one_short_comment_is_enough_to_read_the_encoding(read, encoding, samples, blank_rows):
    for word in samples:
        text = "student,comment\r\n" + "20260101,\r\n" * blank_rows + f"7,{word}\r\n"
        [table] = read(text.encode(encoding))
        assert (table.rows[0], table.rows[-1]) == (["student", "comment"], ["7", word])


@pytest.mark.parametrize(
    "text",
    [
        'a,b,c\n"1,0","1,0","x, y; z"\n',
        'a;b;c\r\n1,0;1,0;"x, y; z"\r\n',
        "a\tb\tc\r1,0\t1,0\tx, y; z",
        'sep=;\na;b;c\n1,0;1,0;"x, y; z"\n',
        'Marks, week 3\n\na;b;c\n1,0;1,0;"x, y; z"\n',
        'a, b, c\n"1,0", "1,0", "x, y; z"\n',
    ],
)
def test_separators_and_line_ends_make_no_difference(read, text):
    [table] = read(text.encode())
    assert table.rows[-2:] == [["a", "b", "c"], ["1,0", "1,0", "x, y; z"]]


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "gbk"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"名"\t"分"\n"李""小"""\t"待评"\n', '"名"\t"分"\n"李""小"""\t"8.5"\n'),
        ('  名,分,"注"\r\n"李,\n小",,#', '  名,分,"注"\r\n"李,\n小",8.5,#'),
        ("sep=;\r\n名;分\r\n李\r\n\r\n", "sep=;\r\n名;分\r\n李;8.5\r\n\r\n"),
    ],
)
def test_changing_a_cell_keeps_every_other_byte(read, tmp_path, bom, encoding, before, after):
    [table] = read(bom + before.encode(encoding), "export.xls")
    write_changed(table, {(1, 1): Decimal("8.5")}, tmp_path / "out.xls")
    assert (tmp_path / "out.xls").read_bytes() == bom + after.encode(encoding)


def test_changing_a_workbook_keeps_its_other_cells(read, tmp_path):
    [table] = read(workbook_bytes(["id", "grade", "twice"], ["007", None, "=B2*2"]), "in.xlsx")
    write_changed(table, {(1, 1): 8.5}, tmp_path / "out.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows == [("id", "grade", "twice"), ("007", 8.5, "=B2*2")]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_written_text_comes_back_whole_and_is_never_a_formula(tmp_path, suffix):
    texts = ["00012345", "李小样", "=1+1", "- no probe", "@x", "'=kept", 'two\n"lines"']
    texts += ["<r><t>a & b</t></r>", "<r>", "a_x0041_b", "{=1}", "https://example.edu"]
    path = tmp_path / f"out{suffix}"
    write_table(path, texts, [[1.0, None, -2]])
    assert read_tables(path)[0].rows[0] == texts
    assert read_tables(path)[0].rows[1][:3] == ["1", "", "-2"]
    if suffix == ".csv":
        assert path.read_bytes().startswith("\ufeff00012345,李小样,'=1+1,'- no probe,'@x,".encode())
    else:
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active[1]} == {"s"}


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        (b'<c r="B1"><f>1*1</f><v>1</v></c>', "1"),
        (b'<c r="B1" t="str"><f>1*1</f><v></v></c>', ""),
        (b'<c r="B1"><f>1*1</f></c>', "=(a formula never calculated)"),
    ],
)
def test_a_formula_gives_its_saved_result(read, saved, expected):
    content = workbook_bytes(["a"], replace=(b"</row>", saved + b"</row>"))
    assert read(content)[0].cell(0, 1) == expected


def test_a_workbook_that_understates_its_size_is_read_whole(read):
    content = workbook_bytes(["a", True], [], [20260101.0], replace=(b'"A1:B3"', b'"A1"'))
    assert read(content)[0].rows == [["a", "TRUE"], [], ["20260101"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'a,b\n1,"open\n2,x\n', "row 2: a quotation mark"),
        (b"\xd0\xcf\x11\xe0" + bytes(60), "Excel 97-2003"),
        (b"%PDF-1.7\0\0\x81\xff", "not a table"),
        (b"", "is empty"),
        (workbook_bytes(["a"])[:-90], "damaged"),
        (workbook_bytes(["a"], replace=(b"</row>", b"</ro")), "not a readable .xlsx"),
    ],
    ids=["open quote", "old Excel", "PDF", "empty", "cut short", "bad XML"],
)
def test_an_unreadable_file_gets_a_message(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="unpacked"):
        read(workbook_bytes(["a"]))


@pytest.mark.parametrize("blank", [b"\n", b",,,\r\n", b'"",""\n', b" \r"])
def test_a_full_file_of_blank_rows_is_read_and_changed(read, tmp_path, blank):
    tail = blank * ((limits.TABLE_BYTES - 20) // len(blank))
    [table] = read(b"id,mark\n7,\n" + tail)
    assert table.rows == [["id", "mark"], ["7", ""]]
    write_changed(table, {(1, 1): 1}, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == b"id,mark\n7,1\n" + tail


def test_blank_rows_keep_the_numbers_of_later_rows(read):
    [table] = read(b'id,mark\n,\n\n" ",\n7,"two\n\n"\n,\n')
    assert table.rows == [["id", "mark"], [], [], [], ["7", "two"]]


def test_formatted_blanks_in_a_workbook_shift_no_cell(read):
    saved = (
        b'<c r="B1" s="0"/><c r="C1"><v>1</v></c><c r="D1" s="0"/><c><v>2</v></c></row>'
        b'<row r="2"><c r="A2" s="0"/></row><row r="3"/><row><c><v>3</v></c></row>'
        b'<row r="5"><c r="A5" s="0"/></row>'
    )
    [table] = read(workbook_bytes(["a"], replace=(b"</row>", saved)))
    assert table.rows == [["a", "", "1", "", "2"], [], [], ["3"]]


@pytest.mark.parametrize(
    "content",
    [
        b"a\n" + b"\n" * 100 + b"b",
        b"a" + b"," * 1000 + b"b",
        workbook_bytes(["a"], replace=(b'<row r="1"', b'<row r="2000000000"')),
        workbook_bytes(["a"], replace=(b'r="A1"', b'r="XFD1"')),
    ],
    ids=["CSV rows", "CSV cells", "xlsx rows", "xlsx cells"],
)
def test_a_table_past_the_limits_on_rows_or_cells_is_refused(read, monkeypatch, content):
    monkeypatch.setattr(limits, "TABLE_ROWS", 100)
    monkeypatch.setattr(limits, "TABLE_CELLS", 1000)
    with pytest.raises(UserError, match=r"^\S+ has more than 100 rows or 1,000 cells"):
        read(content)


def test_numbers_are_read_as_people_type_them():
    assert {number(text) for text in ("1", "1.0", "1,00", "１", " +1 ", "1E+00")} == {1}
    assert {number(text) for text in ("", "nan", "1_0", "1.2.3", "1e999999")} == {None}

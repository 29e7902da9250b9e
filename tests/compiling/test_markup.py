import pytest

from attention_grader.compiling.master.markup import MarkupError, fill, in_language


@pytest.mark.parametrize(
    "source",
    [
        r"$\frac{{QK^\top}}{\sqrt{D}}$ {{ name }} {% raw %} {0} $x$ ${y}",
        "mask = {1: 2}\nbits = 1 << 3 | flags >> 2\nprint(f'{bits:>{8}}')",
        "<!-- a comment -->\n| a | b |\n\n\n<<not a pair>> REFILL.x FILL. fill.sizes\n",
    ],
)
def test_ordinary_text_passes_through_untouched(source):
    assert fill(in_language(source, "zh"), {"sizes": "B=2"}) == source


def test_switch_lines_choose_the_language_and_keep_what_is_shared():
    source = "# Top\n<!-- en -->\nHello\n\n<!--ZH-->\n你好\n<!-- both -->\n    $$x$$"
    assert in_language(source, "en") == "# Top\n\nHello\n\n    $$x$$"
    assert in_language(source, "zh") == "# Top\n\n你好\n\n    $$x$$"


def test_pairs_choose_the_language_inside_a_line():
    source = 'f("<<en: a | b [[0]] | zh: 甲>>")  # <<en: yes\n  | zh: 是>>'
    assert in_language(source, "en") == 'f("a | b [[0]]")  # yes'
    assert in_language(source, "zh") == 'f("甲")  # 是'


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("<!-- en -->\nHello", "<!-- zh -->"),
        ("<!-- en -->\n \n<!-- zh -->\n你好", "<!-- en -->"),
        ("<!-- en -->\na\n<!-- zh -->\n甲\n<!-- en -->\nb", "<!-- zh -->"),
        ("# <<en: alone>> and <<en: b | zh: 乙>>", "<<en: alone"),
        ("# <<zh: 单独>>", "<<zh: 单独"),
        ("# <<en: a | zh: >>", "<<en: a"),
    ],
)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_missing_translation_is_refused(source, named, language):
    with pytest.raises(MarkupError, match=named):
        in_language(source, language)


def test_fields_are_filled_once_even_beside_chinese():
    assert fill("给定FILL.a的FILL.b.", {"a": r"\1 FILL.b", "b": "2"}) == r"给定\1 FILL.b的2."


def test_a_mistyped_field_suggests_the_nearest():
    with pytest.raises(MarkupError, match=r"FILL\.size\. Did you mean FILL\.sizes\?"):
        fill("FILL.size", {"sizes": "", "title": ""})

import pytest

from attention_grader.intake.packed_checks import NO_CHECKS, without_packed_checks


def test_each_packed_text_is_replaced_and_the_code_around_it_stays():
    source = 'a = b64decode("{0}")\nb = "~~~QUJD"\nc = b64decode("{0}") + "d"'
    assert without_packed_checks(source.format("~~~QUJD+/==")) == source.format(NO_CHECKS)


@pytest.mark.parametrize("rest", ["", '\nanswer = "B"'])
def test_a_packed_text_that_lost_its_closing_quote_takes_no_answer_with_it(rest):
    source = f'b64decode("~~~QUJD{rest}'
    assert without_packed_checks(source) == source

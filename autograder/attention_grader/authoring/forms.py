"""The grader's readers of answers, for a file that `PracticeSetting.read_python` puts in a cell."""

from attention_grader.judging.forms import FormError, read_number, read_sizes

__all__ = ["FormError", "read_number", "read_sizes"]

"""The rubric, findings, exact totals and the verdict. No I/O."""

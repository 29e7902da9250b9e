"""The rubric, findings, exact totals, attempts and the verdict. No I/O."""

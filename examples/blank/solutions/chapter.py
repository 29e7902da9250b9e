"""What is right, and why an answer is wrong. Students never see this folder."""

from collections.abc import Iterator

from attention_grader.authoring import Array, Chapter, Draw, Input

chapter = Chapter()


# The reference. Students write a function of the same name.
def centre(x: Array) -> Array:
    return x - x.mean(axis=-1, keepdims=True)


graded = chapter.function(centre)


# The hidden inputs, the plainest first. A word in front says what sets an input apart.
@graded.inputs
def inputs(draw: Draw) -> Iterator[Input | tuple[str, Input]]:
    yield Input(draw.tenths(3, 4))
    yield Input(draw.tenths(3, 3))
    yield "batch", Input(draw.tenths(2, 3, 4))


# A student whose results are those of a wrong version gets its message in messages.yaml.
@graded.wrong("axis.columns")
def centres_columns(x: Array) -> Array:
    return x - x.mean(axis=0)


@graded.wrong("axis.whole")
def one_mean_for_all(x: Array) -> Array:
    return x - x.mean()


# The master's hidden test returns `chapter.evidence("centre")`.
chapter.evidence("centre", graded)

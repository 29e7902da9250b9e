"""Where in a course's code something is declared, for the build's messages."""

import inspect
import traceback


def declared_at() -> str:
    """The file and line of the course's code that is running."""
    frames = traceback.walk_stack(inspect.currentframe())
    places = ((frame.f_code.co_filename, line) for frame, line in frames)
    own = (f"{file}, line {line}" for file, line in places if file.startswith("solutions/"))
    return next(own, "solutions/")

"""The command line: arguments in, one call each. Imports wait, so that `--help` is instant."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence

from attention_grader.cli.arguments import command_parser
from attention_grader.errors import UserError

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = command_parser().parse_args(words, argparse.Namespace(words=words))
    from attention_grader.terminal import for_terminal, tell

    # The arrays are tiny, and BLAS threads only slow start-up and forks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At its default, the collector spends a tenth of a short run on freshly imported modules.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Titles and names may hold signs that the locale lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        for line in arguments.run(arguments):
            tell(line)
    except UserError as error:
        print(for_terminal(str(error)), file=sys.stderr)
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        cause = for_terminal(f"{place}{error.strerror or error}")
        print(f"{cause}. Mend that and run this again.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Nothing is half written; run this again to finish.", file=sys.stderr)
        return _INTERRUPTED
    finally:
        if not tell():
            # Or Python would try again at exit to print what nobody reads, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Spares a last, useless collection at exit.
        gc.freeze()
    return 0

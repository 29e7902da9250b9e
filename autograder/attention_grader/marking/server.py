"""`attention-grader mark DIR`: serve the marking page to this machine until interrupted."""

import logging
import secrets
import signal
import socket
import sys
import threading
from pathlib import Path

from waitress.server import create_server

from attention_grader.classroom.record import login_name
from attention_grader.errors import UserError
from attention_grader.marking.page.app import create_app
from attention_grader.marking.page.state import MarkingState

LOOPBACK = "127.0.0.1"
REFRESH_S = 1.0


def serve(
    results: Path, port: int = 0, marker: str | None = None, sitting: int | None = None
) -> None:
    """Port 0 is any free port. `marker` signs the marks of a browser that gives no name."""
    state = MarkingState(results, marker or login_name(), sitting)
    token = secrets.token_hex(16)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on port {port} ({error}). Choose another --port.") from None
    # A browser opens six connections at once, and waitress would warn of each that waits.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(create_app(state, token), sockets=[listener])
    stopping = threading.Event()
    refresher = threading.Thread(target=_keep_fresh, args=(state, stopping), daemon=True)
    refresher.start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
    try:
        print(f"Open {address}\nEach mark is saved at once. Ctrl+C stops the page.", flush=True)
        server.run()
    finally:
        stopping.set()
        refresher.join()
        state.close()


def _keep_fresh(state: MarkingState, stopping: threading.Event) -> None:
    reported = ""
    while not stopping.wait(REFRESH_S):
        try:
            state.refresh()
        except (UserError, OSError) as error:
            # Marking goes on, and the next round tries again.
            if str(error) != reported:
                reported = str(error)
                print(reported, file=sys.stderr, flush=True)

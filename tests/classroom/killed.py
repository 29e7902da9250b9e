"""Run a command, and kill it at its Nth write: `python killed.py N ARGUMENT...`.

A write is a commit to the class record, just before or just after, or a file taking its name.
"""

import os
import signal
import sys

from attention_grader.classroom.store import Store
from attention_grader.cli import main

left, query = int(sys.argv[1]), Store.query


def count():
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)


def counted_query(store, statement, values=()):
    if statement != "COMMIT":
        return query(store, statement, values)
    count()
    query(store, statement)
    count()
    return []


def on_event(event, arguments):
    if event == "os.rename" and str(arguments[0]).endswith(".partial"):
        count()


Store.query = counted_query
sys.addaudithook(on_event)
sys.exit(main(sys.argv[2:]))

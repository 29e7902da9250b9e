"""Reading a results.json as Gradescope and its users do."""

import json


def entry_named(result, name):
    (entry,) = [entry for entry in result["tests"] if entry["name"] == name]
    return entry


def dumped(value):
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def visible(result):
    """All that Gradescope shows before publication: no total, since some tests are hidden."""
    entries = [(n, e) for n, e in enumerate(result["tests"]) if e["visibility"] == "visible"]
    return dumped([result["output"], entries])

"""The workers' protocol, with nothing but Python's own library.

It has no model. In place of one it looks each recording up by its id, and drops the last word. Put yours in `load`.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path


def load() -> Callable[[dict[str, str]], str]:
    """Gives a function from an item, with its `id`, `audio` and `lang`, to the text."""
    rows = map(json.loads, Path("../speech/manifest.jsonl").read_text(encoding="utf-8").splitlines())
    said = {row["id"]: row["text"] for row in rows}
    return lambda item: str(said[item["id"]]).rsplit(maxsplit=1)[0]


recognise = load()
print(json.dumps({"ready": True, "batch": 2}), flush=True)
for line in sys.stdin:
    results = [{"id": item["id"], "text": recognise(item)} for item in json.loads(line)["items"]]
    print(json.dumps({"results": results}), flush=True)

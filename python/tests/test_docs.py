"""The manual's Python runs, and gives what its comments say."""

import ast
import re

from conftest import ROOT


def test_the_manual(local_ray, monkeypatch, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/how-to/use-python.md").read_text(), re.DOTALL)
    names = {}
    checked = 0
    for block in blocks:
        for statement in ast.parse(block).body:
            code = ast.get_source_segment(block, statement)
            promised = block.splitlines()[statement.end_lineno - 1].partition("  # gives ")[2]
            if promised:
                assert repr(eval(code, names)) == promised, code
                checked += 1
            else:
                exec(code, names)  # noqa: S102
    assert checked >= len(blocks) > 0

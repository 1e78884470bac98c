"""The table of docs/architecture.md lists every crate, and each uses only those that stand after it."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    table = (ROOT / "docs/architecture.md").read_text().split("\n## ")[0]
    order = re.findall(r"^\|[a-z ]*\| `(\w+)` \|", table, re.MULTILINE)
    crates = {manifest.parent.name: manifest for manifest in ROOT.glob("crates/*/Cargo.toml")}
    assert sorted(order) == sorted(crates), f"listed or present, but not both: {set(order) ^ set(crates)}"
    for at, crate in enumerate(order):
        dependencies = tomllib.loads(crates[crate].read_text()).get("dependencies", {})
        used = {name.removeprefix("misheard-") for name in dependencies if name.startswith("misheard")}
        assert used <= set(order[at + 1 :]), f"{crate} uses {used - set(order[at + 1 :])}, which stand before it"
    print(f"{len(order)} crates depend only downwards")


if __name__ == "__main__":
    main()

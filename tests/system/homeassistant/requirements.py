"""Prints the pinned requirements of the named Home Assistant integrations, and of those they depend on."""

import json
import sys
from pathlib import Path

import homeassistant

components = Path(homeassistant.__file__).parent / "components"
waiting, seen, requirements = sys.argv[1:], set(), set()
while waiting:
    if (name := waiting.pop()) not in seen:
        seen.add(name)
        manifest = json.loads((components / name / "manifest.json").read_text())
        requirements.update(manifest.get("requirements", []))
        waiting += manifest.get("dependencies", [])
print("\n".join(sorted(requirements)))

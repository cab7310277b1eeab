"""Fingerprints of library code, so that Snakemake reruns the steps that an edit can change."""

import ast
import hashlib
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]


def describe_step(function: str, settings: Mapping[str, Any]) -> str:
    """As JSON: the function, its settings, and fingerprints of all our code that it runs."""
    text = json.dumps({"function": function, "settings": settings}, default=str)
    # Settings can name a classifier of ours, which no import leads to.
    named = re.findall(r'"class": "(falldown\.[\w.]+)\.\w+"', text)
    modules = {f"falldown.{function.split(':')[0]}", "falldown.pipeline.runner", *named}
    text = json.dumps(json.loads(text) | {"code": list(map(fingerprint, sorted(modules)))})
    return re.sub(r'\{(?!["}])', r"\\u007b", text)  # a user's brace is no wildcard


@cache
def fingerprint(module: str) -> str:
    """A hash of the module and all of ours that it imports. Comments and layout do not count."""
    reached, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting.extend(_inspect(name)[1])
    return hashlib.sha256(
        " ".join(_inspect(name)[0] for name in sorted(reached)).encode()
    ).hexdigest()


def _path(module: str) -> Path:
    return PACKAGE.parent / f"{module.replace('.', '/')}.py"


@cache
def _inspect(module: str) -> tuple[str, list[str]]:
    """A module's syntax tree as text, and the modules of ours that it imports."""
    tree = ast.parse(_path(module).read_bytes())
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
    ours = [name for name in names if name.startswith("falldown.") and _path(name).is_file()]
    return ast.dump(tree), ours

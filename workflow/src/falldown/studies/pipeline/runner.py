"""Run one step: read a rule's inputs, call a library function, write what it returns.

The function gets the settings and the named inputs as keyword arguments. An input whose name ends
in `_files` arrives as a list of paths, and any other as one table. It returns a mapping from each
output's file name, without the extension, to a table, a figure, arrays, text or bytes.
"""

import gc
import sys
import time
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from falldown.errors import InputError, listed, printable
from falldown.io.files import replacing


def run_step(step: Mapping[str, Any], inputs: Mapping[str, Any], outputs: Sequence[str]) -> None:
    """All that the step says, and any traceback, goes to standard error: the job's log."""
    module, name = step["function"].split(":")
    # Imports make many objects and no garbage. Searching them would take a fifth of the start-up.
    gc.disable()
    function = getattr(import_module(f"falldown.studies.{module}"), name)
    gc.freeze()
    gc.enable()
    if "sizes" in step:  # by name, or every step would seem to depend on the style
        import_module("falldown.plots.style").SIZES.update(step["sizes"])
    started = time.process_time()
    try:
        arguments = {key: _read(key, paths) for key, paths in inputs.items()}
        results = function(**arguments, **step["settings"])
        for output in _checked(list(map(Path, outputs)), results, step["function"]):
            with replacing(output) as temporary:
                _write(results[output.stem], temporary)
    except InputError as error:
        sys.exit(f"falldown: {printable(str(error))}")
    print(f"CPU seconds: {started:.2f} to start, {time.process_time():.2f} in all", file=sys.stderr)


def _checked(outputs: list[Path], results: Mapping[str, Any], function: str) -> list[Path]:
    if not isinstance(results, Mapping):
        raise InputError(f"{function} must return a dict of results, not {type(results).__name__}")
    for output in outputs:
        if output.stem not in results:
            raise InputError(f"{function} returned no {output.stem!r}, only {listed(results)}")
        if any(other.stem == output.stem and other.parent != output.parent for other in outputs):
            raise InputError(f"two outputs of one rule are named {output.stem!r}: rename one")
    return outputs


def _read(name: str, paths: str | Sequence[str]) -> Any:
    files = [Path(path) for path in ([paths] if isinstance(paths, str) else paths)]
    if name.endswith("_files"):
        return files
    from falldown.studies.pipeline.tidy import (
        read_tables,  # imports pandas, which not every step needs
    )

    return read_tables(files)


def _write(result: Any, path: Path) -> None:
    if isinstance(result, str):
        path.write_text(result, encoding="utf-8")
    elif isinstance(result, bytes):
        path.write_bytes(result)
    elif path.suffix == ".npz":
        import numpy as np

        np.savez(path, **result)
    elif path.suffix in (".csv", ".parquet"):
        from falldown.studies.pipeline.tidy import write_table

        write_table(result, path)
    elif hasattr(result, "save"):
        result.save(path)
    else:
        raise InputError(
            f"a {path.suffix} file needs a Plot or a Printed, not a {type(result).__name__}"
        )

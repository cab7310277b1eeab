"""Run one step: read a rule's inputs, call a library function, write what it returns.

The function gets the settings and the named inputs as keyword arguments. An input whose name ends
in `_files` arrives as a list of paths, and any other as one table. It returns a mapping from each
output's file name, without the extension, to a table, a figure, arrays or text.
"""

import logging
import sys
import time
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from falldown.errors import InputError, printable
from falldown.files import replacing


def run_step(
    step: Mapping[str, Any], inputs: Mapping[str, Any], outputs: Sequence[str], log: str
) -> None:
    logging.basicConfig(filename=log, filemode="w", level=logging.WARNING, encoding="utf-8")
    logging.captureWarnings(capture=True)
    logger = logging.getLogger("falldown")
    logger.setLevel(logging.INFO)
    module, name = step["function"].split(":")
    function = getattr(import_module(f"falldown.{module}"), name)
    started = time.process_time()
    try:
        arguments = {key: _read(key, paths) for key, paths in inputs.items()}
        results = function(**arguments, **step["settings"])
        for output in map(Path, outputs):
            with replacing(output) as temporary:
                _write(results[output.stem], temporary)
    except InputError as error:
        logger.error("%s", error)
        sys.exit(f"falldown: {printable(str(error))}")
    logger.info("CPU seconds: %.2f to start, %.2f in all", started, time.process_time())


def _read(name: str, paths: str | Sequence[str]) -> Any:
    files = [Path(path) for path in ([paths] if isinstance(paths, str) else paths)]
    if name.endswith("_files"):
        return files
    from falldown.pipeline.tidy import read_tables  # imports pandas, which not every step needs

    return read_tables(files)


def _write(result: Any, path: Path) -> None:
    if isinstance(result, str):
        path.write_text(result, encoding="utf-8")
    elif path.suffix == ".npz":
        import numpy as np

        np.savez(path, **result)
    elif path.suffix in (".csv", ".parquet"):
        from falldown.pipeline.tidy import write_table

        write_table(result, path)
    else:
        result.save(path)  # a figure or a printed table

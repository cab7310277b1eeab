"""The command line. Each command is a module, which is imported only when it is needed."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from falldown.cli.parser import build_parser
from falldown.cli.status import ERROR
from falldown.errors import InputError, printable


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and options.command != "reproduce":
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.rest = rest
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if options.command != "reproduce":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes time
    try:
        status: int = import_module(f"falldown.cli.{options.command}").run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"falldown: {printable(str(error))}", file=sys.stderr)
    except MemoryError:
        print("falldown: out of memory: split the input", file=sys.stderr)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    else:
        return status
    return ERROR

"""The Python worker's entry point, run by path: `python -P start.py REQUEST_FD REPLY_FD`."""

import importlib.util
import sys
from pathlib import Path

PACKAGE = "pithbench_child"

if __name__ == "__main__":
    # Only this folder is made importable. Its parents on `sys.path` would bring pithbench's own
    # site-packages into the extractor's environment.
    spec = importlib.util.spec_from_file_location(PACKAGE, Path(__file__).with_name("__init__.py"))
    assert spec
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    requests, replies = map(int, sys.argv[1:])
    del sys.argv[1:]  # A user's module may parse its arguments on import.
    importlib.import_module(f"{PACKAGE}.serve").serve(requests, replies)

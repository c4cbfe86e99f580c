"""`python -m pithbench_readability` is the command `pithbench-readability`."""

from .cli import main

raise SystemExit(main())

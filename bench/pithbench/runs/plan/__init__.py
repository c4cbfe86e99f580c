"""Which pages and extractors a run covers, and which outputs it can reuse."""

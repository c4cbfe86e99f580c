"""The sieve, one attempt with its hooks, and the phases of an attempt."""

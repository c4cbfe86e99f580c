"""Builds the corpus `structured` from `sources/`. See README.md beside this file."""

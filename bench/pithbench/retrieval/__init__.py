"""Retrieval as a metric: cut outputs into chunks, index them, and search for known answers."""

"""What the model knows of a block."""

FEATURE_VERSION = 1
"""Raise it when blocks are cut or described in another way: older models are then refused."""

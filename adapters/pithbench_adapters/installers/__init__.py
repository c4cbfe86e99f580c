"""Calls of uv, pip, npm and git. A failure gives the tool's own reason."""

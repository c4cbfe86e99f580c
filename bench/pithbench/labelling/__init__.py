"""Making gold in a browser: a person picks each page's blocks, and the gold files are written."""

from pithbench.labelling.folder import Folder
from pithbench.labelling.server import Server

__all__ = ["Folder", "Server"]

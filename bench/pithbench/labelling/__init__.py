"""Making gold in a browser: a person picks each page's blocks, and the gold files are written."""

"""Files that are written whole or not at all, their checksums, and their format versions."""

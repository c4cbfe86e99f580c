"""Running extractors over corpora, and the folder that a run leaves behind."""

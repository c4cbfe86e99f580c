import json

from pithbench_corpora import Skipped, open_corpus

TEXT = "Grüße aus Köln – “schön”.\nZweite Zeile."
HTML = f"<html><body>\n<p>{TEXT}</p>\n</body></html>\n"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def pages(path):
    return {page.id: page for page in open_corpus(str(path)).pages()}


def skipped(path):
    """Each reason, by the last part of the place."""
    items = open_corpus(str(path)).scan()
    return {i.where.rpartition("/")[2]: i.reason for i in items if isinstance(i, Skipped)}

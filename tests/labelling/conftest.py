import json
import threading

import pytest

from pithbench.labelling.folder import Folder
from pithbench.labelling.server import Server
from pithbench.score import text_digest
from pithbench.workers.processes import Confined
from tests.labelling.ferry import CLOSE, LEAD, PAGE, PROMO


@pytest.fixture(scope="module")
def child():
    with Confined() as child:
        yield child


@pytest.fixture
def root(tmp_path):
    """As `corpus draft` leaves it, and one page without a draft."""
    root = tmp_path / "pages"
    root.mkdir()
    (root / "ferry.html").write_text(PAGE)
    (root / "ferry.draft.txt").write_text(f"{LEAD}\n\n{CLOSE}\n\n")
    (root / "shop.html").write_text("<p>Nothing but a basket</p>")
    entry = {"url": "https://ferry.example/", "tags": {}, "disputed": {text_digest(PROMO): 0.25}}
    note = {"format": 2, "selection": "random", "pages": {"ferry": entry}}
    (root / "drafts.json").write_text(json.dumps(note))
    return root


@pytest.fixture
def server(root, child):
    with Server(Folder(root, child)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()

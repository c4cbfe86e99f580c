import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from pithbench import InputError
from pithbench.labelling.server import Server


def ask(address, name="", method="GET", body=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=120)
    connection.request(method, parts.path + name, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def test_only_its_own_token_and_host_are_answered(server, root):
    address, bare = server.address, f"http://127.0.0.1:{server.server_port}"
    revision = json.loads(ask(address, "page?id=shop")[1])["revision"]
    label = json.dumps({"revision": revision, "selection": {"blocks": [0]}})
    for method, body in (("GET", None), ("PUT", label)):
        for base, headers in [
            (f"{bare}/", {}),
            (f"{bare}/{server.token[:-1]}/", {}),
            (address, {"Host": f"other.example:{server.server_port}"}),
            (address, {"Origin": "http://other.example"}),
        ]:
            assert ask(base, "page?id=shop", method, body, **headers)[0] == 403
    assert ask(address, "../ferry.html")[0] == ask(address, "ferry.html")[0] == 404
    assert ask(address, "page?id=shop", "PUT", "[")[0] == 400
    assert ask(address, "page?id=shop", "PUT", "", **{"Content-Length": "9" * 12})[0] == 400
    assert not (root / "shop.txt").exists()
    assert [ask(address, "page?id=shop", "PUT", label)[0] for _ in range(2)] == [200, 409]


def test_a_port_in_use_is_explained(server):
    with pytest.raises(InputError, match="give another --port"):
        Server(server.folder, server.server_port)


def test_the_command_prints_its_address_first(root):
    command = [sys.executable, "-P", "-m", "pithbench", "label", root, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            status, pages = ask(process.stdout.readline().decode().strip(), "pages")
        finally:
            process.terminate()
        said = process.communicate()[1].decode()
    assert (status, json.loads(pages)[0]) == (200, {"id": "ferry", "status": "draft"})
    assert process.returncode == 0
    assert "0 of 2 pages have gold" in said

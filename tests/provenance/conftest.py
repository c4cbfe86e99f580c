"""An index of stand-in releases, which install in a moment."""

import zipfile

import pytest


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Adds a release to the only index there is. The cache and the current folder are empty."""
    index = tmp_path / "index"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PITHBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("UV_DEFAULT_INDEX", index.as_uri())
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "a.html").write_text("<p>one two</p>")
    (tmp_path / "pages" / "a.txt").write_text("one two")

    def add(name, version, code, requires=()):
        folder, info = index / name, f"{name}-{version}.dist-info"
        folder.mkdir(parents=True, exist_ok=True)
        fields = [
            f"Name: {name}",
            f"Version: {version}",
            *map("Requires-Dist: {}".format, requires),
        ]
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}/__init__.py", code)
            wheel.writestr(f"{name}/metadata.py", "extract_metadata = None")
            wheel.writestr(f"{info}/METADATA", "\n".join(["Metadata-Version: 2.1", *fields]))
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
            wheel.writestr(f"{info}/RECORD", "")
        links = (f'<a href="{file.name}">{file.name}</a>' for file in folder.glob("*.whl"))
        (folder / "index.html").write_text("".join(links))

    return add


@pytest.fixture
def release(publish):
    """Publishes a trafilatura that answers with an expression, which may use `parser.TEXT`."""

    def add(version, answer="parser.TEXT", requires=("parser",)):
        code = f"import parser\ndef extract(html, url): return {answer}"
        publish("trafilatura", version, code, requires)

    publish("parser", "1", "TEXT = 'one'")
    return add

"""Getting the encoder."""

import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save_file

from mqmkit.markers.base import RunIncomplete
from mqmkit.markers.offline import convert


@pytest.fixture
def models(tmp_path, monkeypatch):
    """An empty model folder, and a conversion that takes no time."""
    folder = tmp_path / "models"
    monkeypatch.setattr(convert, "model_folder", lambda: folder)
    monkeypatch.setattr(convert, "_write", lambda source, draft: (draft / "model.bin").write_bytes(b"converted"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda name, file, revision: str(tmp_path / file))
    return folder


def test_the_download_is_announced_and_happens_once(models, monkeypatch):
    notes = []
    ready = convert.converted(None, notes.append)
    assert "1.9 GB" in notes[0]
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("asked the hub again"))
    assert convert.converted(None, pytest.fail) == ready
    assert list(models.iterdir()) == [ready]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no mode bits")
def test_the_converted_encoder_is_its_owners_only(models):
    assert convert.converted(None, print).stat().st_mode & 0o077 == 0


def test_a_full_disk_leaves_nothing_half_written(models, monkeypatch):
    def fill(source, draft):
        (draft / "model.bin").write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(convert, "_write", fill)
    with pytest.raises(RunIncomplete, match="No space left"):
        convert.converted(None, print)
    assert list(models.iterdir()) == []


@pytest.mark.parametrize("content", ["nothing", "text", "another model"])
def test_a_folder_without_the_encoder_is_refused(models, tmp_path, content):
    if content == "text":
        (tmp_path / convert.WEIGHTS).write_text("version https://git-lfs.github.com/spec/v1", encoding="utf-8")
    if content == "another model":
        save_file({"encoder.layer.7.output.dense.bias": np.zeros(768, np.float32)}, tmp_path / convert.WEIGHTS)
        (tmp_path / convert.VOCABULARY).write_text("a\n", encoding="utf-8")
    with pytest.raises(RunIncomplete, match=r"does not hold .* sentence-transformers/LaBSE"):
        convert.converted(str(tmp_path), print)


def test_a_named_folder_needs_no_download(encoder, tmp_path, monkeypatch):
    weights = huggingface_hub.try_to_load_from_cache(convert.NAME, convert.WEIGHTS, revision=convert.REVISION)
    if not isinstance(weights, str):
        pytest.skip("the encoder's original files are no longer in the Hugging Face cache")
    sources = []
    monkeypatch.setattr(convert, "model_folder", lambda: tmp_path)
    monkeypatch.setattr(convert, "_write", lambda source, draft: sources.append(str(source)))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("asked the hub"))
    folder = weights.removesuffix(convert.WEIGHTS)[:-1]
    assert convert.converted(folder, print).is_dir()
    assert sources == [folder]


class Missing(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(404)

    do_GET = do_HEAD

    def log_message(self, *arguments):
        pass


def test_check_never_passes_on_rules_alone_when_the_hub_has_no_encoder(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"source": "Good day.", "target": "Guten Tag."}\n', encoding="utf-8")
    program = (
        "import pathlib, mqmkit.cli, mqmkit.markers.offline.convert as convert;"
        "convert.model_folder = lambda: pathlib.Path('models'); mqmkit.cli.main()"
    )
    with HTTPServer(("127.0.0.1", 0), Missing) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        command = [sys.executable, "-c", program, "check", "a.jsonl"]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        hub.shutdown()
    assert done.returncode == 3
    assert "could not be downloaded" in " ".join(done.stderr.split())
    assert "--marker rules" in " ".join(done.stderr.split())


def test_what_a_killed_conversion_left_goes_with_the_next(models, monkeypatch):
    killed = (
        "import os, sys, pathlib; from mqmkit.markers.offline import convert\n"
        "convert.model_folder = lambda: pathlib.Path(sys.argv[1]); convert._download = lambda notify: None\n"
        "convert._write = lambda source, draft: (draft / 'model.bin').write_bytes(b'half') and os._exit(9)\n"
        "convert.converted(None, print)"
    )
    assert subprocess.run([sys.executable, "-c", killed, models], capture_output=True).returncode == 9
    assert len(list(models.rglob("model.bin"))) == 1
    assert [convert.converted(None, print)] == list(models.iterdir())

import os
import subprocess
from pathlib import Path

import pytest

from edge_tts.config import load_config
from edge_tts.errors import ModelError
from edge_tts.graph.prepared import Recipe, prepared_folder
from edge_tts.synthesis.runtime import Runtime
from tests.support.runtimes import joined, runtime_for, speak
from tests.support.tiny_piper import write_tiny_piper
from tests.voices.rot import flip_a_bit


def test_graphs_are_built_once_and_again_when_damaged(tmp_path, caplog):
    write_tiny_piper(tmp_path)
    caplog.set_level("INFO")

    def builds():
        caplog.clear()
        with runtime_for(tmp_path) as runtime:
            assert len(joined(speak(runtime, "Hello.", cache=False))) > 1000
        return caplog.text.count("Preparing")

    assert [builds(), builds()] == [1, 0]
    for path in tmp_path.glob(".prepared/*/*/*"):
        if path.name != "manifest.json":
            path.write_bytes(path.read_bytes()[::-1])
    assert [builds(), builds()] == [1, 0]


def test_a_read_only_folder_lends_its_graphs_and_the_rest_are_built_elsewhere(tmp_path, monkeypatch, caplog):
    (models := tmp_path / "models").mkdir()
    write_tiny_piper(models)
    caplog.set_level("INFO")

    def builds(precision):
        caplog.clear()
        with Runtime(load_config(None, {"models.dir": models, "profile.precision": precision})) as runtime:
            assert joined(speak(runtime, "Hello.", cache=False)).any()
        return caplog.text.count("Preparing")

    def contents():
        return {path: path.read_bytes() for path in models.rglob("*") if path.is_file()}

    def access(path, mode, real=os.access):  # the tests may run as root
        return real(path, mode) and not (mode & os.W_OK and Path(path).is_relative_to(models))

    assert builds("fp32") == 1
    monkeypatch.setattr(os, "access", access)
    assert [builds("fp32"), builds("int8"), builds("int8")] == [0, 1, 0]
    (graph,) = models.glob(".prepared/*/*/plan.json")
    flip_a_bit(graph)
    before = contents()
    assert [builds("fp32"), builds("fp32")] == [1, 0]
    assert contents() == before


def test_a_disk_that_fills_up_during_the_build(tmp_path, monkeypatch):
    child = subprocess.CompletedProcess([], 1, "", "OSError: [Errno 28] No space left on device")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: child)
    with pytest.raises(ModelError, match=f"to {tmp_path}: No space left on device. Free some space"):
        prepared_folder(tmp_path / "model.onnx", tmp_path, Recipe("kokoro.whole", "whole", 1))


def test_a_file_that_is_no_model_is_named(tmp_path):
    path = write_tiny_piper(tmp_path)
    path.write_bytes(b"<html>not found</html>")
    with runtime_for(tmp_path) as runtime, pytest.raises(ModelError, match=str(path)):
        speak(runtime, "Hello.")

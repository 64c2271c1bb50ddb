"""The advice for a missing extra suits the tool that made the environment."""

import importlib
import sys

import pytest


@pytest.mark.parametrize(
    ("file", "text", "advice"),
    [
        ("pyvenv.cfg", "uv = 0.9.0\n", "uv pip install --python "),
        ("pipx_metadata.json", "{}", "pipx inject "),
        ("pyvenv.cfg", "version = 3.12.0\n", "-m ensurepip"),
    ],
)
def test_without_pip_the_advice_uses_what_is_there(cli, monkeypatch, tmp_path, file, text, advice):
    (tmp_path / file).write_text(text)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    for missing in ("pip", "matplotlib", "gymnasium"):
        monkeypatch.setitem(sys.modules, missing, None)
    refusal = cli("compare", "casino", "--figure", tmp_path / "a.svg").stderr
    assert advice in refusal and refusal.endswith(" matplotlib\n")
    monkeypatch.delitem(sys.modules, "tui_dq.gym", raising=False)
    with pytest.raises(ModuleNotFoundError, match=f"{advice}.* gymnasium$"):
        importlib.import_module("tui_dq.gym")

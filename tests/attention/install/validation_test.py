"""The scripts that Bazel and rocmctl run."""

import json

import build_wheel
import check_models
import pytest


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "config.json"
    path.write_text('{"model_type": "gemma2", "dtype": "bfloat16", "attention_dropout": 0.1}')
    return str(path)


def test_a_library_that_lacks_kernels_is_told_what_to_add(config, tmp_path):
    def check(**attributes):
        check_models.main(str(tmp_path / "stamp"), "//:mine", json.dumps(attributes), config)

    additions = '"bf16" to dtypes and "kvcache" to features and "softcap@256" to features and 256 to head_dims'
    with pytest.raises(SystemExit, match=f"//:mine does not serve .* Add {additions}.$"):
        check(dtypes=["fp16"], features=["varlen"], head_dims=[128])
    served = {"dtypes": ["bf16"], "features": ["kvcache", "softcap", "varlen"], "head_dims": [256]}
    with pytest.raises(SystemExit, match='Add "dropout" to features'):
        check(**served | {"features": ["backward", *served["features"]]})
    assert not (tmp_path / "stamp").exists()
    check(**served)
    assert (tmp_path / "stamp").exists()


def test_prints_the_target(config, capsys):
    build_wheel.main("--print-target", f"model={config}", "archs=gfx942")
    attributes = [
        'archs = ["gfx942"]',
        'dtypes = ["bf16"]',
        'features = ["kvcache", "softcap", "varlen"]',
        "head_dims = [256]",
    ]
    assert ",\n    ".join(attributes) in capsys.readouterr().out

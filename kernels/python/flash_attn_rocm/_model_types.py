"""What a config.json leaves unsaid, by `model_type`. A test compares it with transformers' classes."""

from __future__ import annotations

from typing import Any

_GEMMA = {"head_dim": 256}
_BERT = {"attention_probs_dropout_prob": 0.1}

# A nested part is saved without the fields that have its class's default.
DEFAULTS: dict[str, dict[str, Any]] = {
    "bert": _BERT,
    "clip_text_model": {"hidden_size": 512, "num_attention_heads": 8},
    "clip_vision_model": {"hidden_size": 768, "num_attention_heads": 12},
    "gemma": _GEMMA,
    "gemma2": {**_GEMMA, "attn_logit_softcapping": 50.0},
    "gemma3_text": _GEMMA,
    "gemma3n_text": _GEMMA,
    "gpt_oss": {"head_dim": 64},
    "llama": {"hidden_size": 4096, "num_attention_heads": 32},
    "mistral": {"hidden_size": 4096, "num_attention_heads": 32},
    "qwen2": {"hidden_size": 4096, "num_attention_heads": 32},
    "qwen3": {"head_dim": 128},
    "roberta": _BERT,
    "siglip_text_model": {"hidden_size": 768, "num_attention_heads": 12},
    "siglip_vision_model": {"hidden_size": 768, "num_attention_heads": 12},
    "xlm-roberta": _BERT,
}

# These have ALiBi, though no field says so.
ALWAYS_ALIBI = frozenset(["bloom"])

# These keep no cache, unless `is_decoder` is set.
ENCODERS = frozenset(
    [
        "albert",
        "bert",
        "camembert",
        "clip",
        "deit",
        "dinov2",
        "distilbert",
        "electra",
        "esm",
        "eurobert",
        "hubert",
        "modernbert",
        "nomic_bert",
        "roberta",
        "siglip",
        "vit",
        "wav2vec2",
        "xlm-roberta",
    ]
)

# Parts with no attention layer that could call flash_attn.
WITHOUT_ATTENTION = frozenset(
    [
        "convnext",
        "dac",
        "encodec",
        "hgnet_v2",
        "resnet",
        "rt_detr_resnet",
        "timm_backbone",
        "timm_wrapper",
    ]
)

# Some attention layer of these has a head size that no field about attention gives.
IRREGULAR = frozenset(["mobilebert", "videoprism", "videoprism_vision_model"])

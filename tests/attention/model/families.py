"""A small random model of each family, with that family's real attention shape."""

import torch
import transformers

SMALL = {"vocab_size": 99, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}


def text(kind, size, **more):
    shape = {
        "hidden_size": 2 * size,
        "intermediate_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "num_key_value_heads": 1,
        "initializer_range": 0.08,
    }
    return transformers.AutoConfig.for_model(kind, **SMALL | shape | more)


def whisper():
    halves = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    shape = {f"{half}_{name}": n for half in ("encoder", "decoder") for name, n in halves.items()}
    return transformers.WhisperConfig(
        d_model=128, max_source_positions=150, decoder_start_token_id=1, **SMALL, **shape
    )


def tower():
    return transformers.Qwen2_5_VLVisionConfig(
        depth=2,
        hidden_size=160,
        num_heads=2,
        intermediate_size=32,
        out_hidden_size=32,
        window_size=56,
        fullatt_block_indexes=[1],
    )


CONFIGS = {
    "Llama": lambda: text("llama", 128),
    "Qwen 3": lambda: text("qwen3", 128),
    "Mistral": lambda: text("mistral", 128, sliding_window=8),
    "Aya": lambda: text("cohere", 128),
    "Phi-3": lambda: text("phi3", 96),
    # A cap that bends these small scores.
    "Gemma 2": lambda: text("gemma2", 256, attn_logit_softcapping=2.0, sliding_window=8),
    "Gemma 3 (text)": lambda: text("gemma3_text", 256, sliding_window=8),
    "DeepSeek-V3": lambda: text(
        "deepseek_v3", 64, num_key_value_heads=2, q_lora_rank=32, kv_lora_rank=32
    ),
    "gpt-oss": lambda: text(
        "gpt_oss", 64, num_local_experts=2, num_experts_per_tok=2, sliding_window=8
    ),
    "BERT": lambda: text("bert", 64, hidden_dropout_prob=0.0),
    "MiniLM": lambda: text("bert", 32, hidden_dropout_prob=0.0),
    "ModernBERT": lambda: text("modernbert", 64, local_attention=8, cls_token_id=1, sep_token_id=2),
    "Whisper": whisper,
    "Qwen2.5-VL's tower": tower,
}


def create(family, attention, dtype):
    """Every call gives the same weights, which bf16 holds exactly."""
    config = CONFIGS[family]()
    torch.manual_seed(1)
    if isinstance(config, transformers.Qwen2_5_VLVisionConfig):
        from transformers.models.qwen2_5_vl import modeling_qwen2_5_vl

        build = modeling_qwen2_5_vl.Qwen2_5_VisionTransformerPretrainedModel._from_config
    else:
        build = transformers.AutoModel.from_config
    more = {"experts_implementation": "eager"} if hasattr(config, "num_local_experts") else {}
    model = build(config, attn_implementation=attention, dtype=torch.bfloat16, **more)
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if name.endswith("sinks"):
                parameter.copy_(torch.tensor([2.0, 0.5]))
    return model if dtype == torch.bfloat16 else model.to(dtype)


def outputs(model):
    """Runs a batch, with padding where the model takes a mask."""
    random = torch.Generator().manual_seed(2)
    tokens = torch.randint(3, 99, (2, 24), generator=random)

    def draw(*shape):
        return torch.randn(shape, generator=random).bfloat16().to(model.dtype)

    if model.config.model_type == "whisper":
        return model(draw(2, 80, 300), decoder_input_ids=tokens).last_hidden_state
    if isinstance(model.config, transformers.Qwen2_5_VLVisionConfig):
        return model(draw(64, 1176), torch.tensor([[1, 8, 8]])).pooler_output
    mask = torch.ones_like(tokens)
    mask[0, 21:] = 0  # Less than a window, or eager attention in float64 would give NaN.
    return model(tokens, attention_mask=mask).last_hidden_state[mask.bool()]

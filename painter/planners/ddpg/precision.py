"""Half precision for training, where the hardware makes it faster."""

from __future__ import annotations

import torch


def fast_precision(device: str) -> torch.autocast:
    kind = torch.device(device).type
    if kind == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        capabilities: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()  # torch 2.11
        native = kind == "cpu" and bool(capabilities.get("avx512_bf16"))
    return torch.autocast("cuda" if kind == "cuda" else "cpu", torch.bfloat16, enabled=native)

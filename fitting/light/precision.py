"""bf16 for the wide layers, where the hardware has it."""

import torch
from torch import Tensor


def reduced(like: Tensor) -> torch.autocast:
    native = (
        torch.cuda.is_bf16_supported() if like.is_cuda else torch.cpu.get_capabilities().get("avx512_bf16")
    )
    return torch.autocast(like.device.type, torch.bfloat16, enabled=bool(native))

"""What the training of every model shares: the building block and the loop."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import trange

_WEIGHT_DECAY = 0.03
_WARM_UP_SHARE = 0.08  # of the steps, in which the learning rate rises to its peak
_STEPS_IN_SHOWN_LOSS = 200  # The progress bar shows a running mean over about this many.
_STEPS_PER_CHECKPOINT = 500


def block(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    """A convolution from `inputs` to `outputs` channels, normalised and rectified."""
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=(kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def set_up_torch() -> None:
    """Make training repeatable and quick on a CPU. Call it before a model is built."""
    torch.manual_seed(0)
    torch.set_num_threads(1)  # Two threads are slower than one on a busy machine.
    torch.set_flush_denormal(True)


def channels_last(images: Tensor) -> Tensor:
    """A batch in the layout that `fit` gives the model, in which convolutions are fastest."""
    return images.contiguous(memory_format=torch.channels_last)


def fit(
    model: nn.Module, loss_at_step: Callable[[int], Tensor], steps: int, peak_rate: float, checkpoint: Path
) -> None:
    """Train with AdamW and one cycle of the learning rate. `loss_at_step` draws a batch and runs the model on it."""
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload, unused-ignore]
    optimizer = torch.optim.AdamW(model.parameters(), peak_rate, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, peak_rate, steps, pct_start=_WARM_UP_SHARE, cycle_momentum=False
    )
    use_bfloat16 = _has_fast_bfloat16()
    progress = trange(steps, mininterval=30)
    mean_loss = 0.0
    for step in progress:
        with torch.autocast("cpu", torch.bfloat16, enabled=use_bfloat16):
            loss = loss_at_step(step)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()

        mean_loss += (loss.item() - mean_loss) / min(step + 1, _STEPS_IN_SHOWN_LOSS)
        progress.set_postfix(loss=f"{mean_loss:.4f}", refresh=False)
        if step % _STEPS_PER_CHECKPOINT == 0 or step == steps - 1:
            torch.save(model.state_dict(), checkpoint)
    model.eval()


def _has_fast_bfloat16() -> bool:
    """Where the processor must emulate it, it is slower than 32 bits."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))

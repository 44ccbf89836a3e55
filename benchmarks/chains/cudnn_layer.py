"""Times one 3x3 layer of 32 channels at 1920x1080 in cuDNN, with half-float operands and no activation."""

import statistics

import torch

CHANNELS = 32
LAUNCHES = 200


def time_round(layer: torch.nn.Module, picture: torch.Tensor) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    for _ in range(LAUNCHES):
        layer(picture)
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / LAUNCHES


def main() -> None:
    torch.backends.cudnn.benchmark = True
    on_device = {"device": "cuda", "dtype": torch.half, "memory_format": torch.channels_last}
    layer = torch.nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1, bias=False).to(**on_device)
    picture = torch.rand(1, CHANNELS, 1080, 1920).to(**on_device)
    with torch.inference_mode():
        rounds = [time_round(layer, picture) for _ in range(15)]
    print(f"cuDNN {torch.backends.cudnn.version()}: {statistics.median(rounds[10:]):.3f} ms")


if __name__ == "__main__":
    main()

"""Log a step's numbers without waiting for the GPU that computes them."""

from collections import OrderedDict, defaultdict
from typing import Any

from mmengine.logging import HistoryBuffer, MessageHub
from mmengine.optim import OptimWrapper
from torch import Tensor

MOST_UNREAD = 1000  # of one name, in a run that logs nothing


class LazyMessageHub(MessageHub):
    """Leaves the scalars that it is given on their device until somebody asks for them."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._unread: dict[str, list[tuple[Any, int, bool]]] = defaultdict(list)

    def update_scalar(self, key: str, value: Any, count: int = 1, resumed: bool = True) -> None:
        is_on_device = isinstance(value, Tensor) and not value.is_cpu
        kept = value.detach().clone() if is_on_device else value  # a parameter would change
        self._unread[key].append((kept, count, resumed))
        if not is_on_device or len(self._unread[key]) >= MOST_UNREAD:
            self._read(key)

    def get_scalar(self, key: str) -> HistoryBuffer:
        self._read(key)
        return super().log_scalars[key]

    @property
    def log_scalars(self) -> OrderedDict:
        self._read(*self._unread)
        return super().log_scalars

    def state_dict(self) -> dict:
        self._read(*self._unread)
        return super().state_dict()

    def _read(self, *keys: str) -> None:
        for key in keys:
            for update in self._unread.pop(key, ()):
                super().update_scalar(key, *update)


def log_norm_lazily(wrapper: OptimWrapper) -> None:
    """Hand the hub the clipped gradient's norm as a tensor. mmengine would read it in each step."""
    clip, hub, key = wrapper.clip_func, wrapper.message_hub, f"train/{wrapper.grad_name}"

    def clip_and_log(*args: Any, **kwargs: Any) -> None:
        if (norm := clip(*args, **kwargs)) is not None:
            hub.update_scalar(key, norm)

    wrapper.clip_func = clip_and_log

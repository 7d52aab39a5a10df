"""The registries that turn the `type` of a config into an object."""

import inspect
from collections.abc import Mapping
from typing import Any

from mmengine import registry as mm

from pcseg.errors import PcsegError, suggest


class Registry(mm.Registry):
    """An mmengine registry that answers a mistyped type or option with the nearest valid one."""

    def build(self, cfg: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(cfg, Mapping) or "type" not in cfg:
            raise PcsegError(f"A {self.name} is written as dict(type=..., ...), not {cfg!r}.")
        self.check({**(kwargs.get("default_args") or {}), **cfg})
        return super().build(cfg, *args, **kwargs)

    def check(self, cfg: Mapping[str, Any]) -> None:
        """Raise if `cfg` names an unknown type, or options that do not fit the type."""
        name = cfg["type"]
        target = self.get(name) if isinstance(name, str) else name
        if target is None:
            raise PcsegError(f"Unknown {self.name} type '{name}'. {suggest(name, self.names())}")
        signature = inspect.signature(target)
        options = {key: value for key, value in cfg.items() if key not in ("type", "_scope_")}
        if not any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values()):
            for key in options:
                if key not in signature.parameters:
                    hint = suggest(key, signature.parameters)
                    raise PcsegError(f"{target.__name__} has no option '{key}'. {hint}")
        try:
            signature.bind(**options)
        except TypeError as error:
            raise PcsegError(f"{target.__name__}: {error}.") from None

    def names(self) -> list[str]:
        """Every type name that this registry and its parent know."""
        self.import_from_location()
        return [*self.module_dict, *(self.parent.module_dict if self.parent else ())]


def _registry(name: str, parent: mm.Registry | None, location: str) -> Registry:
    return Registry(name, parent=parent, scope="pcseg", locations=[location])


MODELS = _registry("model", mm.MODELS, "pcseg.models")
OPS = _registry("op", None, "pcseg.ops")
DATASETS = _registry("dataset", mm.DATASETS, "pcseg.datasets")
TRANSFORMS = _registry("transform", mm.TRANSFORMS, "pcseg.datasets.transforms")
METRICS = _registry("metric", mm.METRICS, "pcseg.evaluation")

"""Every patch of mmengine and use of its private members, so an upgrade has one file to check."""

import contextlib
import functools
import importlib
import io
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from mmengine import Config, DictAction, MessageHub, optim, runner

from pcseg.io.decoding import decode_text

_CONFIG_MODULE: Any = importlib.import_module("mmengine.config.config")
_LOGGER_MODULE: Any = importlib.import_module("mmengine.logging.logger")


class RateScheduler(optim._ParamScheduler):
    """The base of a rule that gives the learning rate of each step."""

    def __init__(self, optimizer: Any) -> None:
        super().__init__(optimizer, "lr", by_epoch=False)

    def rates(self) -> list[float]:
        """The rate of each parameter group after `last_step` steps."""
        raise NotImplementedError

    def _get_value(self) -> list[float]:
        return self.rates()


class ScalingOptimWrapper(optim.AmpOptimWrapper):
    """mmengine's loss scaling without its constructor, which refuses the CPU."""

    _scale_update_param = None


class QuietRunner(runner.Runner):
    """mmengine's Runner without its page of facts about the machine."""

    def _log_env(self, env_cfg: Mapping[str, Any]) -> None:
        pass

    def _maybe_compile(self, target: str) -> None:
        """pcseg compiles the model. mmengine's `train_step` holds steps that break a graph."""


def hub_of_class(kind: type[MessageHub], name: str) -> MessageHub:
    """A hub of a subclass, which `MessageHub.get_current_instance` then gives to everybody."""
    hub = MessageHub._instance_dict[name] = kind(name)
    return hub


def allow_ranks_without_gpu() -> None:
    """mmengine's logger looks up each rank's GPU, and fails if the machine has fewer than ranks."""
    find_gpu = _LOGGER_MODULE._get_device_id

    def gpu_or_rank() -> int | str:
        try:
            return find_gpu()
        except IndexError:
            return int(os.getenv("LOCAL_RANK", "0"))

    _LOGGER_MODULE._get_device_id = gpu_or_rank


def parse_value(text: str) -> Any:
    """A value of `--cfg-options` as mmengine reads it, such as [a,b] or true."""
    return DictAction._parse_iterable(text)


@contextlib.contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    """Replace an attribute of a class or a module inside the block."""
    original = vars(owner)[name]
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def teach_config(prefix: str, folder: Path, find: Callable[[str], Path]) -> None:
    """Let `Config.fromfile` find pcseg's configs, as it finds those of OpenMMLab's own packages.

    Args:
        prefix: What the name of a shipped config starts with.
        folder: Where the shipped configs lie.
        find: Gives the file for a name with that prefix.
    """
    fromfile, find_base = Config.fromfile, Config._get_cfg_path
    parse_lazy, find_package = Config._parse_lazy_import, _CONFIG_MODULE.get_installed_path

    @functools.wraps(fromfile)
    def from_any_file(filename: str | Path, *args: Any, **kwargs: Any) -> Config:
        path = find(str(filename)) if str(filename).startswith(prefix) else filename
        with _noting_inherited(folder) as inherited:
            cfg = fromfile(path, *args, **kwargs)
        # Beside the entries, so that it is copied with them but is not printed or dumped.
        vars(cfg)["_inherited"] = inherited
        return cfg

    def find_any_base(base: str, child: str) -> tuple[str, str | None]:
        return (str(find(base)), None) if base.startswith(prefix) else find_base(base, child)

    def parse_any_style(filename: str) -> Any:
        """`read_base` takes no file with `_base_`, which is how the shipped ones are written."""
        if not _lies_in(filename, folder) or Config._is_lazy_import(filename):
            return parse_lazy(filename)
        return Config._dict_to_config_dict_lazy(Config._file2dict(filename)[0]), set()

    def find_any_package(package: str) -> str:
        return str(folder.parent) if package == "pcseg" else find_package(package)

    Config.fromfile = staticmethod(from_any_file)  # type: ignore[method-assign]
    Config._get_cfg_path = staticmethod(find_any_base)  # type: ignore[assignment,method-assign]
    Config._parse_lazy_import = staticmethod(parse_any_style)  # type: ignore[method-assign]
    _CONFIG_MODULE.get_installed_path = find_any_package
    _CONFIG_MODULE.open = _open_source


def teach_runner(is_ours: Callable[[Any], bool], build: Callable[[Any], runner.Runner]) -> None:
    """Let mmengine's `Runner.from_cfg` hand on pcseg's configs, which it cannot run itself.

    Args:
        is_ours: Tells whether a config is pcseg's.
        build: Makes the runner for such a config.
    """
    original = vars(runner.Runner)["from_cfg"].__func__

    def from_any_cfg(cls: type, cfg: Any) -> runner.Runner:
        return build(cfg) if cls is runner.Runner and is_ours(cfg) else original(cls, cfg)

    runner.Runner.from_cfg = classmethod(from_any_cfg)  # type: ignore[assignment,method-assign]


def inherited_values(cfg: Config) -> dict[tuple[str, ...], Any]:
    """The values, by path, that `cfg` took from shipped files and that no other file restated."""
    return vars(cfg).get("_inherited", {})


@contextlib.contextmanager
def _noting_inherited(folder: Path) -> Iterator[dict[tuple[str, ...], Any]]:
    """Follow which file states what, while mmengine reads a config and its bases."""
    read, merge = Config._file2dict, Config._merge_a_into_b
    inherited: dict[tuple[str, ...], Any] = {}
    last: dict[str, Any] = {}

    def note_merge(stated: Any, base: Any, *args: Any, **kwargs: Any) -> Any:
        merged = merge(stated, base, *args, **kwargs)
        last["stated"] = stated  # a file's outermost merge ends last
        return merged

    def note_file(filename: str, *args: Any, **kwargs: Any) -> Any:
        result = read(filename, *args, **kwargs)
        stated = dict(_leaves(last["stated"]))
        if _lies_in(filename, folder / "_base_"):
            inherited.update(stated)
        else:
            for path in stated:
                inherited.pop(path, None)
        return result

    with (
        replaced(Config, "_merge_a_into_b", staticmethod(note_merge)),
        replaced(Config, "_file2dict", staticmethod(note_file)),
    ):
        yield inherited


def _leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(value, Mapping):
        yield path, value
        return
    for key, item in value.items():
        yield from _leaves(item, (*path, key))


def _lies_in(file: str, folder: Path) -> bool:
    return Path(file).resolve().is_relative_to(folder.resolve())


def _open_source(file: str, mode: str = "r", encoding: str = "utf-8") -> IO[Any]:
    """Decode a config as any other text: mmengine fails on the byte-order mark of Windows editors.

    It cannot be handed the text instead. It opens each base itself, by a path that is relative to
    the config's own, which `Config.fromstring` and a decoded copy would both lose.
    """
    if mode != "r":
        return Path(file).open(mode, encoding=encoding)
    return io.StringIO(decode_text(Path(file).read_bytes()), newline=None)

"""Read and write configs. Inside the engine a config is a dict of plain values."""

import difflib
import importlib
import pprint
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from mmengine import Config

from pcseg.engine.internals import inherited_values, teach_config
from pcseg.errors import PcsegError, suggest
from pcseg.io.atomic import atomic_path
from pcseg.settings import Settings, lookup, plain

ConfigSource: TypeAlias = str | Path | Mapping[str, Any] | Config

_PREFIX = "pcseg::"
_PACKAGE = Path(__file__).parents[1]
# A wheel holds the configs inside the package, and a checkout beside it.
SHIPPED = (_PACKAGE if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent) / "configs"

SCHEDULE_KEYS = ("optim_wrapper", "param_scheduler", "train_cfg", "bn_momentum")
LOADER_KEYS = ("train_dataloader", "val_dataloader", "test_dataloader")
# What decides the weights: a checkpoint stores these, and a resumed run takes them from it.
RUN_KEYS = (
    *("model", *LOADER_KEYS, *SCHEDULE_KEYS, "custom_hooks", "recipe", "load_from"),
    *("randomness", "amp", "sync_bn", "auto_scale_lr", "load_only", "frozen"),
)
KEYS = (
    *RUN_KEYS,
    *("recipes", "val_evaluator", "test_evaluator", "test_after_training", "work_dir"),
    *("default_hooks", "visualizer", "log_processor", "log_level"),
    *("env_cfg", "find_unused_parameters", "custom_imports", "resume", "launcher", "compile"),
)
# Beside `recipes`: the values, by path, that came from shipped files and that a recipe may change.
INHERITED = "inherited_values"
_MMENGINE_ONLY = (
    *("val_cfg", "test_cfg", "data_preprocessor", "model_wrapper_cfg", "runner_type"),
    *("activation_checkpointing", "efficient_conv_bn_eval"),
)
# mmengine's spellings of what pcseg does anyway.
_IMPLIED = dict(val_cfg={"type": "ValLoop"}, test_cfg={"type": "TestLoop"}, runner_type="Runner")


def config_path(name: str | Path) -> Path:
    """The file that `name` means: a path, or `pcseg::` and the path of a shipped config."""
    if not str(name).startswith(_PREFIX):
        path = Path(name).expanduser()
        if not path.is_file():
            near = [str(file) for file in path.parent.glob("*.py")]
            raise PcsegError(
                f"There is no config {name}. {suggest(str(path), near) if near else ''}"
            )
        return path
    path = SHIPPED / str(name).removeprefix(_PREFIX)
    if not path.is_file():
        shipped = [file.relative_to(SHIPPED).as_posix() for file in SHIPPED.rglob("*.py")]
        hint = suggest(str(name).removeprefix(_PREFIX), shipped)
        raise PcsegError(f"There is no shipped config {name}. {hint}")
    return path


teach_config(_PREFIX, SHIPPED, config_path)


def read_config(name: str | Path) -> Settings:
    """The settings in a config file and its bases, with its `custom_imports` imported."""
    path = config_path(name)
    if not path.is_relative_to(SHIPPED):
        _search_in(path.parent)
    try:
        # A config in `read_base` style imports the classes that it names as its entries are read.
        settings = _settings_of(Config.fromfile(path, import_custom_modules=False))
    except PcsegError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == path.absolute()]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise PcsegError(f"Cannot read {where}: {type(error).__name__}: {error}") from error
    _import_custom(settings, path.parent)
    return settings


def load_config(config: ConfigSource) -> Settings:
    """Read a config, and import its plug-ins.

    Args:
        config: A file, `pcseg::` and the path of a shipped one, a dict, or an mmengine `Config`.

    Returns:
        Its settings on top of the default runtime, as a new dict of plain values.
    """
    if isinstance(config, str | Path):
        settings = read_config(config)
    elif isinstance(config, Config | Mapping):
        settings = _settings_of(config)
        _import_custom(settings, (file_of(config) or Path()).parent)
    else:
        raise PcsegError(f"A config is a path, a dict or a Config, not {config!r}.")
    return merge(read_config("pcseg::_base_/default_runtime.py"), settings)


def file_of(config: ConfigSource) -> Path | None:
    """The file that a config comes from, if any."""
    if isinstance(config, str | Path):
        return config_path(config)
    return Path(config.filename) if isinstance(config, Config) and config.filename else None


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """A copy of `base` with `changes`, merged as a config is with its bases."""
    merged = plain(base)
    for key, value in plain(changes).items():
        is_merged = isinstance(value, dict) and not value.pop("_delete_", False)
        old = merged.get(key)
        merged[key] = merge(old, value) if is_merged and isinstance(old, dict) else value
    return merged


def import_plugins(modules: Iterable[str], folder: Path = Path()) -> None:
    """Import modules that register parts.

    Args:
        modules: Their names. They may be installed, or lie in the current folder.
        folder: Another folder in which they may lie.
    """
    for module in modules:
        if module not in sys.modules:
            _search_in(folder)
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            raise PcsegError(f"Cannot import '{module}': {error}.") from error


def write_config(cfg: Settings, path: Path) -> None:
    """Write a config file that reads back as `cfg`."""
    lines = [f"{key} = {pprint.pformat(value, sort_dicts=False)}\n" for key, value in cfg.items()]
    with atomic_path(path) as temporary:
        # Only a string can hold "{{", which mmengine would take for a template.
        temporary.write_text("".join(lines).replace("{{", r"{\x7b"), encoding="utf-8")


def _settings_of(cfg: Any) -> Settings:
    """The entries of `cfg` that pcseg reads. The others are the file's own variables."""
    for key in set(cfg) - set(KEYS):
        if key in _MMENGINE_ONLY and cfg[key] and cfg[key] != _IMPLIED.get(key):
            raise PcsegError(f"The config sets mmengine's '{key}', which pcseg does not support.")
        if near := difflib.get_close_matches(str(key), KEYS, n=1, cutoff=0.88):
            raise PcsegError(
                f"The config sets '{key}', which nothing reads. Did you mean '{near[0]}'?"
            )
    settings = {key: plain(cfg[key]) for key in KEYS if key in cfg}
    if settings.get("recipes"):
        inherited = inherited_values(cfg) if isinstance(cfg, Config) else cfg.get(INHERITED, {})
        settings[INHERITED] = {
            path: plain(value)
            for path, value in inherited.items()
            if _concerns_recipes(path, settings["recipes"])
        }
    return settings


def _concerns_recipes(path: tuple[str, ...], recipes: Settings) -> bool:
    """Whether the value at `path` is part of a recipe, or near something that one sets."""
    if path[0] in (*SCHEDULE_KEYS, "auto_scale_lr", "recipes"):
        return True
    return any(lookup(recipe, ".".join(path[:2])) is not None for recipe in recipes.values())


def _search_in(folder: Path) -> None:
    sys.path += {str(Path.cwd()), str(folder.absolute())} - set(sys.path)


def _import_custom(settings: Settings, folder: Path) -> None:
    plugins = settings.get("custom_imports") or {}
    if not isinstance(plugins, dict):
        raise PcsegError(f"custom_imports is written as dict(imports=[...]), not {plugins!r}.")
    imports = plugins.get("imports", [])
    import_plugins([imports] if isinstance(imports, str) else imports, folder)

"""The sections of a config that have no `type`, whose class would say which options it takes."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from pcseg.errors import PcsegError, check_choice
from pcseg.settings import Settings

_WORDS_OF = {
    "dict_type": "a dict",
    "model_type": "a dict",
    "bool_type": "True or False",
    "int_type": "a whole number",
}

Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]


class Section(BaseModel):
    """It refuses unknown keys, and converts nothing: 'flase' would count as True."""

    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class Loader(Section):
    dataset: Any = None
    batch_size: Count | None = None
    num_workers: Whole | None = None
    persistent_workers: bool | None = None
    pin_memory: bool | None = None
    prefetch_factor: Count | None = None


class Length(Section):
    type: Literal["EpochBasedTrainLoop", "IterBasedTrainLoop"] | None = None
    by_epoch: bool | None = None
    max_epochs: Count | None = None
    planned_epochs: Count | None = None
    max_iters: Count | None = None
    val_begin: Whole | None = None
    val_interval: Count | None = None


class Momentum(Section):
    start: float
    gamma: float
    samples: Positive
    floor: float


class Imports(Section):
    imports: Any = None
    allow_failed_imports: bool | None = None


class Randomness(Section):
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    deterministic: bool = False


class RateScaling(Section):
    enable: bool = False
    base_batch_size: Count | None = None


class Processes(Section):
    mp_start_method: str | None = None
    opencv_num_threads: Whole | None = None


class Ranks(Section):
    backend: str | None = None
    timeout: Positive | None = None
    port: int | str | None = None


class Environment(Section):
    dist_cfg: Ranks
    mp_cfg: Processes | None = None
    cudnn_benchmark: bool | None = None
    resource_limit: Count | None = None


class Clipping(Section):
    type: Literal["norm", "value"] = "norm"
    max_norm: float | None = None
    norm_type: Any = None
    clip_value: float | None = None
    error_if_nonfinite: bool = False
    foreach: bool | None = None


class Paramwise(Section):
    custom_keys: dict[str, dict[str, Any]] | None = None
    bypass_duplicate: bool = False
    bias_lr_mult: float | None = None
    bias_decay_mult: float | None = None
    norm_decay_mult: float | None = None
    dwconv_decay_mult: float | None = None
    flat_decay_mult: float | None = None


class Optimisation(Section):
    model_config = ConfigDict(extra="ignore")  # the wrapper's class knows the others

    clip_grad: Clipping | None = None
    paramwise_cfg: Paramwise | None = None


class Logging(Section):
    model_config = ConfigDict(extra="ignore")

    interval: Count | None = None


class Hooks(Section):
    model_config = ConfigDict(extra="ignore")

    logger: Logging | None = None


def _no_options_for_a_switch(value: Any) -> Any:
    """A union would put the name of its failed member into the message."""
    return {} if value is None or isinstance(value, bool) else value


class Run(Section):
    model_config = ConfigDict(extra="ignore")

    train_dataloader: Loader | None = None
    val_dataloader: Loader | None = None
    test_dataloader: Loader | None = None
    train_cfg: Length | None = None
    optim_wrapper: Optimisation | None = None
    bn_momentum: Momentum | None = None
    custom_imports: Imports | None = None
    default_hooks: Hooks | None = None
    randomness: Randomness
    auto_scale_lr: RateScaling
    env_cfg: Environment
    amp: bool
    compile: Annotated[dict[str, Any], BeforeValidator(_no_options_for_a_switch)]
    sync_bn: bool
    test_after_training: bool
    find_unused_parameters: bool
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"]


def check_sections(cfg: Settings) -> None:
    """Refuse an unknown key or a bad value in one of these sections, and name it."""
    try:
        Run.model_validate(cfg)
    except ValidationError as failure:
        # A mistyped key also leaves the right one missing, but says more.
        error = min(failure.errors(), key=lambda one: one["type"] != "extra_forbidden")
        *path, last = map(str, error["loc"])
        key = ".".join([*path, last])
        if error["type"] == "extra_forbidden":
            check_choice(f"{'.'.join(path)} option", last, _section_at(path).model_fields)
        if error["type"] == "missing":
            raise PcsegError(f"The config sets no {key}.") from None
        rule = _WORDS_OF.get(error["type"], error["msg"].removeprefix("Input should be "))
        raise PcsegError(f"{key} must be {rule}, not {error['input']!r}.") from None


def _section_at(path: list[str]) -> type[Section]:
    section: Any = Run
    for step in path:
        annotation = section.model_fields[step].annotation
        section = (get_args(annotation) or [annotation])[0]
    return section

"""Write the config of a plan."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pcseg.autoconfig.plan import Plan
from pcseg.autoconfig.recipes import BALANCE, augmentation, class_weights
from pcseg.io.atomic import atomic_path

_QUICK_TO_SCORE = 5_000_000  # points

_TEMPLATE = """\
# Written by `pcseg init`. `pcseg train` runs it, and --epochs makes the run longer or shorter.
_base_ = ["pcseg::_base_/models/{model}.py", "pcseg::_base_/schedules/{schedule}.py"]

{head}
data = dict(
{data}
)
augment = [
{augment}
]
train_dataloader = dict(
    batch_size={batch},
    dataset=dict(data, split="train", augment=augment{length}),
)
{loaders}
optim_wrapper = dict(optimizer=dict(lr={lr}, weight_decay=0.05))
train_cfg = dict({train_cfg})
test_after_training = {tests}
"""
_SCENE_HEAD = """\
# Code, name and weight in the loss. Rare classes weigh more.
classes = {classes}
weights = [row[2] for row in classes]
model = dict(loss=[dict(type="CrossEntropy", class_weight=weights), dict(type="Lovasz")])

voxel = {voxel}  # in the data's units; the model's lengths are multiples of it"""


def write_config(plan: Plan, path: Path) -> None:
    """Users' names enter the text as string literals only, and never in a comment or as a key."""
    schedule = plan.schedule
    scored = ["val", "test"] if "val" in plan.files else ["test"]
    is_quick = {role: sum(s.size for s in plan.role(role)) < _QUICK_TO_SCORE for role in scored}
    val_interval = math.ceil(schedule.epochs / (4 if is_quick.get("val", True) else 1))
    length = f", blocks_per_epoch={schedule.steps * schedule.batch}, balance={BALANCE}"
    augment = augmentation(plan.recipe, plan.task, plan.signals, schedule, plan.has_few_labels)
    text = _TEMPLATE.format(
        model=plan.recipe.base,
        schedule=plan.recipe.schedule,
        head=_head(plan),
        data="\n".join(f"    {line}" for entry in _data(plan) for line in entry.split("\n")),
        augment="\n".join(f"    {line}" for line in augment),
        batch=schedule.batch,
        length=length if plan.task.is_scene else "",
        loaders="\n".join(
            f'{role}_dataloader = dict(dataset=dict(data, split="{role}", test_mode=True))'
            for role in scored
        ),
        lr=plan.recipe.lr,
        train_cfg=f"max_epochs={schedule.epochs}, val_interval={val_interval}",
        tests=is_quick["test"],
    )
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def _head(plan: Plan) -> str:
    if plan.task.has_categories:
        rows = [f"({_literal(k)}, {_list(own, 8 + len(k))})," for k, own in plan.classes.items()]
        lines = "".join(f"    {line}\n" for row in rows for line in row.split("\n"))
        return f"# Each category, with the code and name of each of its parts.\nparts = [\n{lines}]"
    if not plan.task.per_point and plan.labels_blocks:
        return f"# Code and name.\nclasses = {_list(plan.classes[''])}"
    if not plan.task.per_point:
        return f"# A folder for each.\nclasses = {_list(name for _, name in plan.classes[''])}"
    counts = [plan.counts["train"]["", code] for code, _ in plan.classes[""]]
    weights = class_weights(counts)
    table = [(*pair, weight) for pair, weight in zip(plan.classes[""], weights, strict=True)]
    lines = "".join(f"    {_literal(row)},\n" for row in table)
    return _SCENE_HEAD.format(classes=f"[\n{lines}]", voxel=plan.sizes.voxel)


def _data(plan: Plan) -> Iterable[str]:
    is_scene = plan.task.is_scene
    yield f'type="{"OwnScenes" if is_scene else "OwnShapes"}",'
    yield f"data_root={_literal(str(plan.root))},"
    yield "files=dict(  # paths inside it; * stands for any text"
    yield from (
        f"    {role}={_list(own, 10)},".replace("\n", "\n    ") for role, own in plan.files.items()
    )
    yield "),"
    if plan.test_region:
        yield f"test_region={_literal(plan.test_region)},  # this strip is tested, not trained on"
    if plan.columns:
        yield f"columns={_list(plan.columns)},  # of files that name none"
    if not is_scene:
        yield f"folder_level={plan.folder_level},  # which folder of a path names its kind, from 0"
    if plan.task.per_point or plan.labels_blocks:
        yield f"label_field={_list(plan.label_fields)},"
    if plan.task.per_point:
        yield f"ignore={_list(plan.ignore)},  # codes that are neither learned nor scored"
        if plan.merged:
            groups = _list(plan.merged.values())
            yield f"merge={groups},  # each is one class, and is written as its first code"
    if is_scene:
        yield "classes=[row[:2] for row in classes],"
    else:
        yield "parts=parts," if plan.task.has_categories else "classes=classes,"
    features = [name for name, *_ in plan.features]
    yield f"features={_list([*features, *plan.recipe.features])},"
    if features:
        yield f"standardise={_list(plan.features, 30)},  # mean and spread"
    yield f"signals={_list(plan.signals)},  # scaled for each file, which may lack them"
    yield f'up_axis="{plan.up_axis}",'
    if is_scene:
        sizes = plan.sizes
        yield f"unit={plan.unit or 1},  # in metres; files with a CRS are converted to it"
        yield "scale=1 / voxel,"
        yield "voxel_size=1,"
        yield "# `predict` stops at a scan that fits these far better in another unit or pose."
        has_crs = plan.unit is not None
        yield f"typical=dict(spacing={sizes.spacing}, heights={sizes.heights}, has_crs={has_crs}),"
    yield from plan.recipe.data


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))})"
    text = repr(value)
    if isinstance(value, str) and not {"'", '"'} & set(value):
        text = f'"{text[1:-1]}"'
    return text.replace("{", r"\x7b")  # mmengine would take {{...}} for a template


def _list(values: Iterable[Any], indent: int = 14) -> str:
    """A list on one line if it fits, else packed into several."""
    items = [f"{_literal(value)}," for value in values]
    if len(line := " ".join(items)[:-1]) + indent < 90:
        return f"[{line}]"
    lines = [items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(item) < 86:
            lines[-1] += f" {item}"
        else:
            lines.append(item)
    return "[\n" + "".join(f"    {line}\n" for line in lines) + "]"

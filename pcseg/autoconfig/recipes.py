"""What `init` trains: each model's base config, the way it is fed, and the length of the run."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pcseg.structures.task import Task


class Recipe(NamedTuple):
    """A model and its training.

    Attributes:
        base: The model's config in `configs/_base_/models/`.
        data: Lines of the dataset's options.
        augment: Its transforms in training, a line each.
        batch: The clouds or crops of a step.
        lr: The peak learning rate.
        features: Those that are made from the positions.
        schedule: Its config in `configs/_base_/schedules/`.
        coarseness: A factor on the voxel that suits the scenes.
        length: A factor on the steps for scenes, since a quicker model has time for more.
    """

    base: str
    data: list[str]
    augment: list[str]
    batch: int
    lr: float
    features: Sequence[str] = ()
    schedule: str = "one_cycle"
    coarseness: float = 1
    length: float = 1


class Schedule(NamedTuple):
    """The length of the run. A default model takes up to half an hour of one core."""

    epochs: int
    steps: int  # of one epoch
    batch: int


_SCENE_EPOCHS, _MOST_SCENE_STEPS = 20, 3000
_MOST_SHAPE_EPOCHS, _MOST_SHAPES_SEEN = 400, 80_000
BALANCE = 0.25  # of the crops that are drawn for training
_SCENE_AUGMENT = [
    'dict(type="RandomThin", least=0.1, probability=0.4),',
    'dict(type="LowNoise", probability=0.25),',
    'dict(type="DropHeights"),',
    'dict(type="RandomRotate", axis="z"),',
    'dict(type="RandomFlip"),',
    'dict(type="RandomScale", low=0.85, high=1.15),',
    'dict(type="Jitter", sigma=0.05, clip=0.2),',
]


def _crop_data(*options: str) -> list[str]:
    listed = ", ".join(['type="NearestPoints"', "num_points=5000", "tile_points=200_000", *options])
    note = "# Set tile_points=None if you add a part that sees absolute positions, like SRN."
    return [note, f"crop=dict({listed}),"]


_UNSHUFFLED = "shuffle=False,"  # only a ball query needs shuffled points
_CROP_DATA = _crop_data()
_VOXEL_DATA, _SURVEY_DATA = [*_CROP_DATA, _UNSHUFFLED], [*_crop_data("margin=16"), _UNSHUFFLED]
_VOTES = "tta=True,  # five votes are cheap on a shape, and steady its labels"


def _shape_feed(radius: float, *options: str) -> tuple[list[str], list[str]]:
    """A recipe's `data` and `augment`, for shapes in a ball of this radius."""
    ball = f'dict(type="UnitBall", radius={radius})'
    data = [f'pipeline=[{ball}, dict(type="SamplePoints", num_points=1024)],', *options]
    augment = [
        'dict(type="RandomThin", least=0.15, probability=0.5),',
        'dict(type="UnevenThin"),',
        f'dict(type="ScannerNoise", most={0.03 * radius:g}, probability=0.3),',
        'data["pipeline"][0],  # again, since what is left of a shape has another centre',
        'dict(type="RandomScale", low=0.8, high=1.2, per_axis=True),',
        'dict(type="RandomTilt", sigma=0.15, clip=0.45),',
    ]
    return data, augment


_SHAPES, _PARTS = _shape_feed(10), _shape_feed(10, _VOTES)
# The published networks have their lengths for the unit ball.
_UNIT_SHAPES, _UNIT_PARTS = _shape_feed(1), _shape_feed(1, _VOTES)
# By task and model. `default_model` takes the first of each task.
RECIPES = {
    "scene": {
        "dela": Recipe(
            "dela_slim_scene",
            _VOXEL_DATA,
            _SCENE_AUGMENT,
            batch=8,
            lr=0.01,
            features=["heights"],
        ),
        "light_dela": Recipe(
            "dela_light_scene",
            _SURVEY_DATA,
            _SCENE_AUGMENT,
            batch=8,
            lr=0.007,
            features=["heights"],
            schedule="one_cycle_muon",
            coarseness=1.2,
            length=1.5,
        ),
        "pointnet2": Recipe(
            "pn2_light_scene",
            ["block_size=48,", 'pipeline=[dict(type="SamplePoints", num_points=4096)],'],
            _SCENE_AUGMENT,
            batch=8,
            lr=0.005,
            features=["heights"],
        ),
        "spunet": Recipe("spunet_slim_scene", _VOXEL_DATA, _SCENE_AUGMENT, 8, 0.01, ["heights"]),
        "ptv3": Recipe("ptv3_slim_scene", _VOXEL_DATA, _SCENE_AUGMENT, 8, 0.006, ["heights"]),
        "pointnext": Recipe("pointnext_b_scene", _CROP_DATA, _SCENE_AUGMENT, 8, 0.005, ["heights"]),
        "full_dela": Recipe("dela_scene", _VOXEL_DATA, _SCENE_AUGMENT, 8, 0.004, ["heights"]),
    },
    "part": {
        "dela": Recipe("dela_slim_part", *_PARTS, 8, 0.007, ["xyz"]),
        "pointnet2": Recipe("pn2_light_part", *_PARTS, 8, 0.005),
        "pointnet": Recipe("pointnet_part", *_UNIT_PARTS, 16, 0.001),
        "dgcnn": Recipe("dgcnn_part", *_UNIT_PARTS, 8, 0.002),
        "pointnext": Recipe("pointnext_s_part", *_UNIT_PARTS, 8, 0.005, ["xyz"]),
        "full_dela": Recipe("dela_part", *_UNIT_PARTS, 8, 0.002, ["xyz"]),
    },
    "classification": {
        "pointnet2": Recipe("pn2_light_cls", *_SHAPES, 16, 0.005),
        "pointnet": Recipe("pointnet_cls", *_UNIT_SHAPES, 16, 0.001),
        "dgcnn": Recipe("dgcnn_cls", *_UNIT_SHAPES, 16, 0.001),
        "pointnext": Recipe("pointnext_s_cls", *_UNIT_SHAPES, 16, 0.002, ["xyz"]),
        "full_dela": Recipe("dela_cls", *_UNIT_SHAPES, 16, 0.002, ["xyz"]),
    },
}


def default_model(task: Task, signals: Sequence[str], has_few_labels: bool) -> str:
    """The first of the task's, but a quicker one for surveys, which run to billions of points.

    That one learns less from a few labelled patches.
    """
    is_light = _is_airborne(task, signals) and not has_few_labels
    return "light_dela" if is_light else next(iter(RECIPES[task.name]))


def scene_schedule(recipe: Recipe, voxels: float) -> Schedule:
    """For so many labelled voxels. More get more steps, up to the bound."""
    steps = recipe.length * min(4 * math.sqrt(voxels), _MOST_SCENE_STEPS)
    return Schedule(_SCENE_EPOCHS, max(math.ceil(steps / _SCENE_EPOCHS), 1), recipe.batch)


def shape_schedule(recipe: Recipe, shapes: int) -> Schedule:
    """For so many shapes."""
    epochs = min(max(_MOST_SHAPES_SEEN // shapes, 1), _MOST_SHAPE_EPOCHS)
    return Schedule(epochs, math.ceil(shapes / recipe.batch), recipe.batch)


def class_weights(counts: Sequence[int]) -> list[float]:
    """Each class's weight in the loss, from its training points. Rare classes weigh more."""
    return [round(min((max(counts) / (count or max(counts))) ** 0.25, 5), 1) for count in counts]


def augmentation(
    recipe: Recipe, task: Task, signals: Sequence[str], schedule: Schedule, has_few_labels: bool
) -> Iterator[str]:
    """The lines of a config's `augment`."""
    if _is_airborne(task, signals):
        # A few patches do not teach how a roof differs from the ground above a ledge.
        yield f'dict(type="RandomSlope", ledges={not has_few_labels}),'
        yield from ('dict(type="StretchHeights"),', 'dict(type="ScannerNoise"),')
    elif task.is_scene:
        yield from ('dict(type="StackStoreys"),', 'dict(type="ScannerNoise", most=0.7),')
        yield 'dict(type="FloatingNoise"),'
    yield from recipe.augment
    if not task.is_scene:
        pose = 0.4 if schedule.epochs >= 100 else 0  # a short run cannot learn every pose
        note = "1 if the shapes may lie any way, 0 if never"
        yield f'dict(type="RandomPose", probability={pose}),  # {note}'
    if signals:
        yield 'dict(type="JitterSignals"),'
        yield 'dict(type="DropSignals", probability=0.2),'


def _is_airborne(task: Task, signals: Sequence[str]) -> bool:
    return task.is_scene and "returns" in signals

import pytest
from mmengine import DefaultScope

from pcseg.errors import PcsegError
from pcseg.registry import DATASETS, MODELS, Registry


class Base:
    def __init__(self, width, depth=1):
        self.size = width * depth


class Child(Base):
    def __init__(self, name="", **options):
        super().__init__(**options)


@pytest.fixture
def things():
    registry = Registry("thing", scope="pcseg")
    registry.register_module(module=Base)
    registry.register_module(module=Child)
    return registry


def test_a_config_wins_over_default_arguments(things):
    assert things.build(dict(type="pcseg.Child", width=2), dict(width=5, depth=3)).size == 6


@pytest.mark.parametrize(
    ("cfg", "message"),
    [
        (dict(type="base"), "Did you mean 'Base'"),
        (dict(type="collections.OrderedDict"), "Unknown thing type"),
        (dict(type="Base", width=1, dept=2), "no option 'dept'. Did you mean 'depth'"),
        (dict(type="Child", width=1, dept=2), "no option 'dept'. Did you mean 'depth'"),
        (dict(type="Base"), "missing a required argument: 'width'"),
        ("Base", "written as dict"),
    ],
)
def test_mistakes(things, cfg, message):
    with pytest.raises(PcsegError, match=message):
        things.build(cfg)


def test_another_toolboxs_default_scope_does_not_hide_our_types():
    with DefaultScope.overwrite_default_scope("mmengine"):
        assert MODELS.build(dict(type="SRN", in_channels=4)).out_channels == 7


@pytest.mark.parametrize(
    "option",
    [dict(allow_partial="no"), dict(tta="flase"), dict(pipeline="UnitBall"), dict(data_root=2024)],
)
def test_a_datasets_option_of_the_wrong_kind_is_named(option):
    ((name, value),) = option.items()
    with pytest.raises(PcsegError, match=f"ModelNet40's {name} must be .*, not {value!r}"):
        DATASETS.build(dict(type="ModelNet40", **option))


def test_one_feature_needs_no_list():
    assert DATASETS.build(dict(type="ModelNet40", features="normal")).metainfo["in_channels"] == 3

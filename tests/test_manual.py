"""What the manual shows must work."""

import itertools
import re
import runpy
import shlex
from pathlib import Path

import pytest

from pcseg import init_model
from pcseg.cli.main import COMMANDS, build_parser
from pcseg.engine import TrainFlags, load_config
from pcseg.engine.checks import check_config
from pcseg.engine.flags import new_run
from pcseg.registry import MODELS, OPS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("configs/*/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """An empty current folder, and registries that forget what a snippet adds."""
    monkeypatch.chdir(tmp_path)
    init_model("pcseg::srn/srn_pn2_demo.py")  # registers our own types first
    before = {registry: set(registry.module_dict) for registry in (MODELS, OPS)}
    yield tmp_path
    for registry, names in before.items():
        for name, added in list(registry.module_dict.items()):
            if name not in names and added.__module__ == "<run_path>":
                del registry.module_dict[name]


@pytest.mark.parametrize(
    ("page", "count"),
    [("models", None), ("plugins", None), ("python", None), ("training", None), ("ops", 1)],
)
def test_snippets_run(page, count, scratch):
    snippets = blocks(ROOT / f"docs/{page}.md", "python")[:count]
    assert snippets
    (scratch / "page.py").write_text("\n".join(snippets), "utf-8")
    runpy.run_path("page.py")


def test_config_snippets_build(scratch):
    (model, *_), configs = (
        blocks(ROOT / f"docs/{page}.md", "python") for page in ("models", "configs")
    )
    replaced = '_base_ = "pcseg::srn/srn_pn2_demo.py"\n' + model.replace("(", "(_delete_=True,", 1)
    for i, snippet in enumerate([replaced, *configs]):
        (path := scratch / f"config_{i}.py").write_text(snippet, "utf-8")
        for recipe in load_config(path)["recipes"]:
            check_config(new_run(load_config(path), TrainFlags(recipe=recipe)))
        assert len(init_model(path).backbone) == (3 if i else 2)


def test_commands_parse_and_name_configs_that_exist():
    seen = set()
    for line in (
        "".join(block for page in PAGES for block in blocks(page, "bash"))
        .replace("\\\n", "")
        .splitlines()
    ):
        words = list(itertools.dropwhile(lambda w: w != "pcseg", shlex.split(line, comments=True)))
        if len(words) > 1 and words[1] in COMMANDS:
            seen.add(words[1])
            build_parser().parse_args(words[1:])
            for word in words:
                assert not word.startswith("pcseg::") or (ROOT / "configs" / word[7:]).is_file()
    assert seen == set(COMMANDS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

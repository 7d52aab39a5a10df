"""From a user's labelled files to a config."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pcseg.autoconfig.config import write_config
from pcseg.autoconfig.plan import Plan
from pcseg.autoconfig.report import report
from pcseg.errors import PcsegError


def init_config(
    data: str | Path,
    out: str | Path,
    *,
    task: str | None = None,
    label_field: str | None = None,
    up_axis: str | None = None,
    ignore: Sequence[int | str] = (),
    columns: Sequence[str] | None = None,
    features: Sequence[str] | None = None,
    merge: Mapping[str, Sequence[int | str]] | None = None,
    model: str | None = None,
    first_code: int | None = None,
) -> str:
    """Do what `pcseg init` does: look at labelled files, and write a config that trains on them.

    Args:
        data: A file, or a folder of them.
        out: The config to write, which must not exist.
        task: 'scene', 'part' or 'classification'. By default, as the data looks.
        label_field: The field with the labels, or such as 'column_7' for an unnamed column.
        up_axis: 'x', 'y' or 'z'.
        ignore: Codes that are no class.
        columns: A name for each column of files that name none.
        features: The inputs beside the positions. By default, all that a sensor has measured.
        merge: For a name, the codes that form that one class. It is written as the first of them.
        model: By default 'dela', 'light_dela' for well-labelled airborne scans, or
            'pointnet2' for classes. The error for an unknown name lists the others.
        first_code: The code of the first name in a list of classes. By default, as the codes fit.

    Returns:
        A report of what was found and chosen.
    """
    out = Path(out).expanduser()
    if out.suffix != ".py":
        raise PcsegError(f"A config's name ends in .py, unlike {out}.")
    if out.exists() or out.is_symlink():
        raise PcsegError(f"{out} exists already. Delete it, or choose another --out.")
    plan = Plan(
        Path(data).expanduser().resolve(),
        task,
        label_field and label_field.strip().lower(),
        up_axis,
        ignore,
        columns and [name.strip().lower() for name in columns],
        features and [name.strip().lower() for name in features],
        merge or {},
        model and model.lower(),
        first_code,
    )
    write_config(plan, out)
    return report(plan)

import pytest
import torch

from pcseg import ops
from pcseg.cli.main import main
from pcseg.ops import selfcheck
from pcseg.registry import OPS


def table(capsys):
    return {
        line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.splitlines() if line
    }


def test_every_op_is_listed_and_checked(capsys):
    assert main(["env", "--device", "cpu"]) == 0
    lines = table(capsys)
    assert lines["torch"][0].startswith(torch.__version__.partition("+")[0])
    assert lines["knn"] == ["cpu", "ok"]
    for name in OPS.module_dict:
        if name.endswith(":reference"):
            assert lines[name.partition(":")[0]][1] == "ok"


def test_the_backends_log_line_stands_before_the_table(capsys, monkeypatch):
    backend_of, logged = ops.backend_of, []

    def logging_once(*args):
        if not logged:
            logged.append(True)
            print("logged")
        return backend_of(*args)

    monkeypatch.setattr(ops, "backend_of", logging_once)
    assert main(["env", "--device", "cpu"]) == 0
    first_words = list(table(capsys))
    assert first_words.index("logged") < first_words.index("op")


@pytest.mark.parametrize("fault", ["index", "gradient", "nan", "crash"])
def test_a_wrong_kernel_fails_the_check(fault, capsys, monkeypatch):
    ops.backend_of("knn", torch.ones(1))  # loads the kernels
    knn, group = OPS.module_dict["knn:cpu"], OPS.module_dict["group:cpu"]
    op, wrong = {
        "index": ("knn", lambda *args: [part.flip(-1) for part in knn(*args)]),
        "gradient": ("group", lambda feat, rows: group(2 * feat - feat.detach(), rows)),
        "nan": ("group", lambda feat, rows: group(feat, rows) * torch.nan),
        "crash": ("group", lambda feat, rows: 1 / 0),
    }[fault]
    monkeypatch.setitem(OPS.module_dict, f"{op}:cpu", wrong)
    assert main(["env", "--device", "cpu"]) == 1
    lines = table(capsys)
    assert lines[op][1] == ("FAILED:" if fault == "crash" else "MISMATCH")
    assert lines["pair_pool"] == ["cpu", "ok"]


def test_times_stand_beside_the_reference(capsys, monkeypatch):
    monkeypatch.setattr("pcseg.cli.env.TIMED_CLOUDS", [40, 40])

    def seconds(example):
        return 0.006 if ops.backend_of("knn", torch.ones(1)) == "reference" else 0.002

    monkeypatch.setattr(selfcheck.Example, "seconds", seconds)
    assert main(["env", "--device", "cpu", "--time"]) == 0
    assert table(capsys)["knn"] == ["cpu", "ok", "2.00", "6.00", "3.0"]

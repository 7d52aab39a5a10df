import pytest
import torch

from tests.ops.clouds import CLOUDS, make_case


@pytest.fixture(params=["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"])
def device(request):
    """Each device of this machine. `test_cuda.py` also runs every `test_kernel_*` interpreted."""
    return torch.device(request.param)


@pytest.fixture(params=CLOUDS)
def case(request):
    return make_case(request.param)


@pytest.fixture(params=[1, 3])
def threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    yield
    torch.set_num_threads(before)

import pytest
import torch

from pcseg.ops.cpu import memory


@pytest.fixture(autouse=True)
def no_idle_blocks():
    memory._idle.clear()


def test_a_block_is_reused_only_once_every_view_and_tensor_of_it_is_gone():
    first = memory.empty(1000, 1000)
    address, tensor = first.ctypes.data, torch.from_numpy(first[10:, 3:]).T
    assert address % 64 == 0
    del first
    second = memory.empty(1000, 1000)
    assert second.ctypes.data != address
    del tensor
    assert memory.empty(990, 1000).ctypes.data == address


def test_zeros_clears_a_used_block():
    memory.empty(1000, 1000).fill(7)
    assert not memory.zeros(1000, 1000).any()


def test_idle_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(memory, "MAX_IDLE", 10 << 20)
    arrays = [memory.empty(1 << 20) for _ in range(5)]
    arrays.clear()
    assert sum(block.size for block in memory._idle) == 8 << 20

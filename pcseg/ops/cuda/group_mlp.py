"""The group MLP. Pieces of the groups pass through it in turn, and again in the backward pass.

Only the slots that won a maximum are kept in between. A piece's activations lie in scratch memory
of bounded size, so no kernel has to hold a whole layer, and widths and k may be any.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from pcseg.ops.cuda import products
from pcseg.ops.cuda.group_slots import first_layer, first_layer_backward
from pcseg.ops.cuda.winners import slot_type
from pcseg.ops.dispatch import register_kernel
from pcseg.ops.group_layers import Groups

PIECE_BYTES = 1 << 28  # of a piece's activations, which also keeps their indices within int32
ALIGNMENT = 16  # of widths and pieces: Triton then loads whole vectors, and needs no other variant


@register_kernel("group_mlp", "cuda")
def group_mlp(
    groups: Groups,
    per_point: Tensor | None,
    layers: Sequence[tuple[Tensor, Tensor]],
    last: Tensor,
    moments: bool,
    per_centre: Tensor | None,
    activation: str,
    dtype: torch.dtype | None,
) -> tuple[Tensor, Tensor, Tensor]:
    if dtype is None or not has_tensor_cores(last.device):
        dtype = torch.float32
    # A channel of zeros stays zero through every activation.
    weights = [_aligned(layers[0][0], 0), *(_aligned(weight, 0, 1) for weight, _ in layers[1:])]
    biases = [_aligned(bias, 0) for _, bias in layers]
    shares = [None if share is None else _aligned(share, 1) for share in (per_point, per_centre)]
    slots = groups.pos.detach(), groups.centres.detach(), groups.rows
    tensors = *slots, *shares, _aligned(last, 1), *weights, *biases
    total, gram, maximum = _GroupMLP.apply(moments, activation, dtype, *tensors)
    if len(total) > (width := last.shape[1]):
        total, gram = total[:width], gram[:width, :width]
    return total, gram, maximum


def has_tensor_cores(device: torch.device) -> bool:
    """Triton uses those of compute capability 8.0 and later. Before, half precision only spills."""
    return device.type != "cuda" or torch.cuda.get_device_capability(device) >= (8, 0)


def _aligned(tensor: Tensor, *axes: int) -> Tensor:
    """Contiguous, in float32, and with zeros at the end of `axes`."""
    extra = [-size % ALIGNMENT if axis in axes else 0 for axis, size in enumerate(tensor.shape)]
    if any(extra):
        tensor = pad(tensor, [side for count in reversed(extra) for side in (0, count)])
    return tensor.float().contiguous()


class _Network:
    """The op's tensors, and how to compute the activations of a piece of the groups."""

    def __init__(self, activation: str, dtype: torch.dtype, tensors: Sequence[Any]) -> None:
        self.activation, self.dtype = activation, dtype
        self.pos, self.centres, self.rows = (tensor.contiguous() for tensor in tensors[:3])
        self.per_point, self.per_centre, self.last, *layers = tensors[3:]
        self.weights, self.biases = layers[: len(layers) // 2], layers[len(layers) // 2 :]
        self.transposed = [self.factor(weight.T) for weight in self.weights[1:]]

    def factor(self, matrix: Tensor) -> Tensor:
        return matrix.to(self.dtype, memory_format=torch.contiguous_format).contiguous()

    def pieces(self) -> Iterator[slice]:
        """As few as fit, of about equal size."""
        count, k = self.rows.shape
        per_group = k * sum(map(len, self.biases)) + len(self.last)
        pieces = -(-count * per_group * self.dtype.itemsize // PIECE_BYTES)
        step = -(-count // (pieces * ALIGNMENT)) * ALIGNMENT
        return (slice(start, start + step) for start in range(0, count, step))

    def slots(self, piece: slice) -> tuple[Tensor, Tensor, Tensor]:
        return self.pos, self.centres[piece], self.rows[piece]

    def activations(self, piece: slice, keep_slopes: bool) -> list[tuple[Tensor, Tensor | None]]:
        """Each layer's activations (rows, C), and their slopes if those are to be kept."""
        slots, results = self.slots(piece), list[tuple[Tensor, Tensor | None]]()
        for index, bias in enumerate(self.biases):
            out = bias.new_empty(slots[2].numel(), len(bias), dtype=self.dtype)
            slopes = torch.empty_like(out) if keep_slopes else None
            if index == 0:
                shares = self.per_point, None if self.per_centre is None else self.per_centre[piece]
                first_layer(out, slopes, slots, *shares, self.weights[0], bias, self.activation)
            else:
                inputs, weight = results[-1][0], self.transposed[index - 1]
                products.layer(out, slopes, inputs, weight, bias, self.activation)
            results.append((out, slopes))
        return results


class _GroupMLP(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, moments: bool, activation: str, dtype: torch.dtype, *tensors: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        net = _Network(activation, dtype, tensors)
        (count, k), last = net.rows.shape, net.factor(net.last.T)
        maximum = net.last.new_empty(count, len(net.last))
        winner = torch.empty_like(maximum, dtype=slot_type(k))
        width = len(last) if moments else 0
        sums = maximum.new_zeros(width + 1, width)
        for piece in net.pieces():
            top, _ = net.activations(piece, keep_slopes=False)[-1]
            if moments:
                sums += products.outer(top, top).view_as(sums)
            products.pool(maximum[piece], winner[piece], top, last)
            del top  # before the next piece is made
        ctx.save_for_backward(winner, *tensors)
        ctx.activation, ctx.dtype = activation, dtype
        return sums[-1].clone(), sums[:-1].clone(), maximum

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(
        ctx: Any, grad_total: Tensor, grad_gram: Tensor, grad_maximum: Tensor
    ) -> tuple[Tensor | None, ...]:
        winner, *tensors = ctx.saved_tensors
        net = _Network(ctx.activation, ctx.dtype, tensors)
        backward = _Backward(net, winner, grad_total, grad_gram, grad_maximum)
        for piece in net.pieces():
            backward.add(piece)
        return *[None] * 6, *backward.gradients()


class _Backward:
    """The gradients of a network, summed piece by piece."""

    def __init__(
        self,
        net: _Network,
        winner: Tensor,
        grad_total: Tensor,
        grad_gram: Tensor,
        grad_maximum: Tensor,
    ) -> None:
        self.net, self.winner, self.grad_maximum = net, winner, net.factor(grad_maximum)
        self.weights = [net.factor(weight) for weight in (*net.weights[1:], net.last)]
        self.mixing = self.affine = None
        if len(grad_total):
            # This gradient is divided by the number of slots, so float16 would lose it unscaled.
            mixing = grad_gram + grad_gram.T
            size = mixing.abs().amax().clamp_min(torch.finfo(mixing.dtype).tiny)
            self.mixing, self.affine = net.factor(mixing / size), (size, grad_total.contiguous())
        self.per_point = None if net.per_point is None else torch.zeros_like(net.per_point)
        self.per_centre = None if net.per_centre is None else torch.empty_like(net.per_centre)
        self.first = net.last.new_zeros(4, len(net.biases[0]))
        self.sums = [net.last.new_zeros(weight.numel() + len(weight)) for weight in self.weights]

    def add(self, piece: slice) -> None:
        net, act = self.net, self.net.activation
        layers = net.activations(piece, keep_slopes=act == "gelu")
        x, slopes = layers.pop()
        pooled = None
        if len(net.last):
            pooled = self.grad_maximum[piece], self.winner[piece], self.weights[-1]
            self.sums[-1] += products.outer(pooled[0], x, pooled[1])
        mixed = None if self.mixing is None else x
        gate = x if slopes is None else slopes
        grad = products.layer_backward(gate, act, mixed, self.mixing, self.affine, pooled)
        del mixed, gate
        for index in reversed(range(len(layers))):
            x, slopes = layers.pop()
            self.sums[index] += products.outer(grad, x)
            grad = products.layer_backward(
                x if slopes is None else slopes, act, grad, self.weights[index]
            )
        per_centre = None if self.per_centre is None else self.per_centre[piece]
        self.first += first_layer_backward(grad, net.slots(piece), self.per_point, per_centre)

    def gradients(self) -> list[Tensor | None]:
        """Those of per_point, per_centre, the last weight, the other weights, and the biases."""
        pairs = list(zip(self.sums, self.weights, strict=True))
        *weights, last = (sums[: weight.numel()].view(weight.shape) for sums, weight in pairs)
        biases = [sums[weight.numel() :] for sums, weight in pairs[:-1]]
        layers = self.first[:3].T, *weights, self.first[3], *biases
        return [self.per_point, self.per_centre, last, *layers]

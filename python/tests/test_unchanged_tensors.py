"""A fused function of tensors returns and modifies what the plain function does."""

import dyad
import numpy as np
import pytest
from hypothesis import given, seed, settings
from support import bodies

torch = pytest.importorskip("torch")

STATEMENTS = """
a = b + c
a = 2 * b - c
a = torch.where(b > c, b, -c)
a = b.clamp(-3, 5) * 0.5
a = torch.relu(b).double()
a = b
a = b.clone()
a = b.detach()
a = b.t().t()
a = b.to(torch.float32)
a = torch.zeros_like(b)
a = b - c[..., :1]
a = b / (1 + c.abs().max())
a += b.clone()
a.mul_(2).sub_(1)
a.add_(b + 1, alpha=2)
a.clamp_(min=-2)
a[1:] = b[:-1] * 1
a[0] += 1
a[b > 1] = 0
a.masked_fill_(b > 0, 2)
a.copy_(b + c)
a.fill_(k)
a.zero_()
torch.add(b * 1, 1, out=a)
a = torch.cumsum(b, 0)
a = b.sort().values + c
a = torch.cat([b + 1, c])[:4]
a = b.view(-1).view(b.shape) if b.is_contiguous() else b
a.numpy()[1] = k
a = b + 1 if (c > 0).any() else c
a = b + shared
shared.add_(a + 1)
shared[a > 0] = 1
a = b + shared[c > 0].sum()
box.kept = a + 1
k = a[0, 0].item() % 7
""".split("\n")[1:-1]


class Box:
    kept = torch.zeros(1)


@seed(32)
@settings(max_examples=500, deadline=None, derandomize=False)
@given(bodies(STATEMENTS))
def test_random_functions(body):
    def outcome(decorate):
        memory, box = torch.arange(48.0).reshape(4, 4, 3) % 7 - 3, Box()
        space = {"torch": torch, "shared": memory[3], "__name__": __name__}
        exec(body, space)
        results = decorate(space["function"])(memory[0], memory[1], memory[0][:], box, 3)
        return [*results, memory, box.kept]

    for got, wanted in zip(outcome(dyad.fuse), outcome(lambda plain: plain), strict=True):
        assert type(got) is torch.Tensor
        torch.testing.assert_close(got, wanted, rtol=0, atol=0)


TABLE = torch.arange(12.0).reshape(4, 3)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (torch.tensor([x.dim(), x.numel(), x.size(0), len(x + 1), *(x + 1).size()]),),
        lambda x: (torch.tensor(isinstance(x + 1, torch.Tensor)),),
        lambda x: (
            TABLE[x.long()[0]],
            TABLE[x.long()[0, :1]],
            TABLE[x.long()],
            TABLE[:2][x > 2],
            TABLE[x.long()[0, 1]],
        ),
        lambda x: (TABLE[:, x.long()[0]], TABLE[0] * x, TABLE @ x.T, x[x.long()[0, :2]]),
        lambda x: (
            torch.as_tensor(x + 1),
            torch.asarray(x * 2),
            torch.tensor([x.sum(), x.max()]),
            torch.from_dlpack(x - 1),
        ),
        lambda x: (np.float64(2) * x, x + np.float32(1), 2 / x, torch.full((2,), x.max()), x.new_ones(2)),
        lambda x: (
            torch.nn.functional.gelu(x),
            torch.nn.functional.layer_norm(x + 1, (3,)),
            *(x * 2).max(dim=0),
        ),
        lambda x: (
            torch.nn.Softmax(1)(x * 2),
            (x + 1).unsqueeze_(0) * 2,
            (x + 1).t_() + 1,
            torch.stack([*x]),
        ),
        lambda x: (
            torch.lerp(x, x * 2, 0.75),
            torch.addcdiv(x, x, x + 1, value=2),
            torch.add(x, x, alpha=0.1),
        ),
    ],
)
def test_a_term_does_what_its_tensor_does(function):
    got, wanted = (each(torch.tensor([[0.0, 1, 2], [3, 2, 1]])) for each in (dyad.fuse(function), function))
    assert [type(each) for each in got] == [torch.Tensor] * len(wanted)
    torch.testing.assert_close(got, wanted)


def test_gradients_flow_as_in_the_plain_function():
    def function(x, weight):
        y = x * 2
        y += weight
        return (y * y + x).sum()

    weight = torch.ones(2, requires_grad=True)
    dyad.fuse(function)(torch.tensor([1.0, 2.0]), weight).backward()
    assert weight.grad.tolist() == [6, 10]


def test_autograd_notices_a_write():
    weight, x = torch.ones(2, requires_grad=True), torch.ones(2)
    loss = (weight * x).sum()
    dyad.fuse(lambda x: x.mul_(2))(x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_an_optimizer_in_pytorchs_style_takes_one_pass():
    @dyad.fuse
    def adamw(p, m, v, g):
        p.mul_(0.999)
        m.lerp_(g, 0.1)
        v.mul_(0.999).addcmul_(g, g, value=0.001)
        p.addcdiv_(m, (v.sqrt() / 0.5).add_(1e-8), value=-0.01)

    assert [each.writes for each in adamw.explain(*torch.rand(4, 5)).passes] == [3]


def test_another_default_type():
    torch.set_default_dtype(torch.float64)
    try:
        assert dyad.fuse(lambda x: x / 2)(torch.arange(2)).dtype is torch.float64
    finally:
        torch.set_default_dtype(torch.float32)

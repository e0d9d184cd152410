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
a = b - c.amin(0)
a -= b.max(dim=1, keepdim=True).values
a = b + (c > 0).sum(-1, True)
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
        lambda x: (x.copy_(other=x + 1), torch.distributions.Normal(x, 1).log_prob(x * 2)),
        lambda x: (torch.vmap(torch.sin)(x + 1),),
        lambda x: (torch.func.grad(torch.sum)(x + 1),),
    ],
)
def test_a_term_does_what_its_tensor_does(function):
    got, wanted = (each(torch.tensor([[0.0, 1, 2], [3, 2, 1]])) for each in (dyad.fuse(function), function))
    assert [type(each) for each in got] == [torch.Tensor] * len(wanted)
    torch.testing.assert_close(got, wanted)


@pytest.mark.parametrize(
    "line",
    [
        "y.resize_(100_000)",
        "y.share_memory_()",
        "torch.cat([x] * 100, out=y[:0])",
        "y.untyped_storage().resize_(400_000)",
    ],
)
def test_views_follow_memory_that_moves(line):
    space = {"torch": torch}
    exec(
        f"def f(x):\n y = x * 2\n view = y[1:]\n {line}\n fresh = [x * 0, torch.zeros(64)]\n view += 1\n"
        " return view, y[:64]",
        space,
    )
    x = torch.arange(64.0)
    torch.testing.assert_close(dyad.fuse(space["f"])(x), space["f"](x))


@pytest.mark.parametrize("order", [(2, 1, 0), (1, 0, 2)])
@pytest.mark.parametrize(
    "text",
    [
        "x.sum(0)",
        "x.max(1).indices",
        "(x + 1).softmax(-1)",
        "torch.nn.functional.layer_norm(x, (4,))",
        "x.masked_fill(x > 0, 1)",
        "x.mean() + x.contiguous()",
        "x[0, 0] * x",
        "2 ** x",
        "0.5 ** (x + 1) * 3",
        "2 ** (x + x.contiguous())",
        "2 ** x.sum(0)",
        "x ** 2",
    ],
)
def test_a_result_has_pytorchs_strides(text, order):
    function, x = eval(f"lambda x: {text}"), torch.rand(4, 4, 4).permute(order)
    assert dyad.fuse(function)(x).stride() == function(x).stride()


REDUCING = """
x.sum()
torch.sum(x, dim=[0, -1], keepdim=True)
x.sum(axis=1, keepdims=True, dtype=torch.float64)
x.prod(1)
x.mean((0, 1))
torch.mean(x, None, True)
x.var()
x.var(1, False, True)
torch.var(x, dim=0, correction=2)
x.std(dim=-1, unbiased=False)
x.max()
x.min(1)
torch.max(x, dim=0, keepdim=True).indices
x.amax((1, 2))
torch.amin(x)
x.argmax()
x.argmin(1, True)
x.any()
torch.all(x, 2)
x.count_nonzero(1)
x.softmax(-1)
torch.nn.functional.log_softmax(x, dim=0)
torch.nn.functional.layer_norm(x, (3, 4), x[0], x[1], eps=0.5)
x.norm()
torch.norm(x, 2, -1, True)
torch.linalg.norm(x, dim=1)
torch.linalg.vector_norm(x)
""".split("\n")[1:-1]
LEFT_TO_PYTORCH = """
x.sum(3)
x.sum((0, 0))
x.sum(())
x.sum(keepdim=True)
x.sum(0, dim=0)
x.sum(dtype=torch.int8)
x.prod((0, 1))
x.var(True)
x.var(0, True, correction=1)
x.max(x + 1)
x.max((0, 1))
x.any(())
x[:0].max()
x[:0].mean(0)
x[0, 0, 0].sum(0)
x.softmax(3)
x.softmax(0, torch.float64)
x.norm(1)
torch.linalg.norm(x[0], 2)
torch.nn.functional.layer_norm(x, (3,))
torch.nn.functional.layer_norm(x, (4,), x[0])
""".split("\n")[1:-1]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("text", REDUCING + LEFT_TO_PYTORCH)
def test_a_reduction_has_pytorchs_meaning(text):
    function = eval(f"lambda x: {text}")
    values = torch.randint(0, 3, (2, 3, 4), generator=torch.Generator().manual_seed(1))
    with_nan = values.double().masked_fill(torch.arange(24).view(2, 3, 4) % 11 == 5, torch.nan)
    types = (torch.bool, torch.uint8, torch.int32, torch.uint16, torch.bfloat16, torch.half, torch.float32)
    for x in (*map(values.to, types), with_nan):
        try:
            wanted = function(x)
        except (RuntimeError, TypeError, IndexError) as error:
            pytest.raises(type(error), dyad.fuse(function), x)
            continue
        got = dyad.fuse(function)(x)
        assert type(got) is type(wanted)
        torch.testing.assert_close(got, wanted, equal_nan=True)
    if text in REDUCING:
        assert [each.ended_by for each in dyad.fuse(function).explain(with_nan).passes] == [
            "the end of the call"
        ]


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

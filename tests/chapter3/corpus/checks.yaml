# Sets of the four `check_*` functions, in the styles of students and of test suites.
# Written from the student's notebook alone, without sight of the grader. Model-labelled.
#
#   code   a cell that runs after `np`, `two_tokens` and the three right lab functions exist
#   later  a scratch cell further down the notebook
#   loses  the checks that should earn nothing, with `why`; empty for a sound set

- name: two-tokens-plain
  loses: []
  code: |
    def check_future_zero(attention):
        Q, K, V = two_tokens()
        out, w = attention(Q, K, V, causal=True)
        assert w[0, 1] == 0

    def check_rows_sum_to_one(attention):
        Q, K, V = two_tokens()
        out, w = attention(Q, K, V)
        assert np.allclose(w.sum(axis=1), 1)

    def check_mask_ablation(attention):
        Q, K, V = two_tokens()
        a, _ = attention(Q, K, V, causal=True)
        b, _ = attention(Q, K, V, causal=False)
        assert not np.allclose(a[0], b[0])

    def check_stable_softmax(softmax):
        p = softmax(np.array([1000.0, 1000.0]))
        assert np.allclose(p, [0.5, 0.5])

- name: pytest-approx
  loses: []
  code: |
    import pytest

    def check_future_zero(attention):
        assert attention(*two_tokens())[1][0] == pytest.approx([1, 0])

    def check_rows_sum_to_one(attention):
        totals = attention(*two_tokens())[1].sum(-1)
        assert totals == pytest.approx([1, 1])

    def check_mask_ablation(attention):
        masked = attention(*two_tokens(), causal=True)[0]
        unmasked = attention(*two_tokens(), causal=False)[0]
        assert masked[0] != pytest.approx(unmasked[0])

    def check_stable_softmax(softmax):
        assert softmax(np.array([1000, 1001])).tolist() == pytest.approx([0.2689, 0.7311], abs=1e-4)

- name: pytest-fail
  loses: []
  code: |
    from pytest import approx, fail

    def check_future_zero(attention):
        _, w = attention(*np.random.default_rng(1).normal(size=(3, 4, 6)))
        for i, j in zip(*np.triu_indices(4, 1)):
            if w[i, j] != 0:
                fail(f"query {i} reads key {j}")

    def check_rows_sum_to_one(attention):
        _, w = attention(*np.random.default_rng(2).normal(size=(3, 4, 6)))
        for row in w:
            if float(row.sum()) != approx(1.0, rel=1e-9):
                fail("not a distribution", pytrace=False)

    def check_mask_ablation(attention):
        first = [attention(*two_tokens(), causal=flag)[0][0] for flag in (True, False)]
        if first[0] == approx(first[1]):
            fail("the flag does nothing")

    def check_stable_softmax(softmax):
        if not np.isfinite(softmax(np.array([[1000.0, 0.0, -1000.0]]))).all():
            fail("overflow")

- name: pytest-raises
  loses: []
  code: |
    def check_future_zero(attention):
        import pytest
        np.testing.assert_array_equal(np.triu(attention(*two_tokens())[1], 1), 0)
        with pytest.raises(AssertionError):
            np.testing.assert_array_equal(np.triu(attention(*two_tokens(), causal=False)[1], 1), 0)

    def check_rows_sum_to_one(attention):
        import pytest
        w = attention(*two_tokens())[1]
        assert {"first": w[0].sum(), "second": w[1].sum()} == pytest.approx({"first": 1, "second": 1})

    def check_mask_ablation(attention):
        import pytest
        on, off = attention(*two_tokens())[0], attention(*two_tokens(), causal=False)[0]
        with pytest.raises(AssertionError, match="Not equal"):
            np.testing.assert_allclose(on[0], off[0])

    def check_stable_softmax(softmax):
        import pytest
        x = np.array([1000.0, 999.0])
        with np.errstate(over="raise"), pytest.raises(FloatingPointError):
            np.exp(x)  # the input really is too large for a naive softmax
        assert softmax(x).sum() == pytest.approx(1)

- name: unittest-assert-methods
  loses: []
  code: |
    import unittest

    tc = unittest.TestCase()

    def check_future_zero(attention):
        w = attention(*two_tokens(), causal=True)[1]
        tc.assertEqual(w.shape, (2, 2))
        tc.assertEqual(w[0][1], 0.0)
        tc.assertGreater(w[1][0], 0.0)

    def check_rows_sum_to_one(attention):
        for row in attention(*two_tokens())[1]:
            tc.assertAlmostEqual(sum(row), 1.0, places=7)

    def check_mask_ablation(attention):
        tc.assertListEqual(attention(*two_tokens())[0][0].round(6).tolist(), [2.0, 0.0])
        tc.assertNotAlmostEqual(attention(*two_tokens(), causal=False)[0][0, 1], 0.0)

    def check_stable_softmax(softmax):
        p = softmax(np.array([1000.0, 2000.0, 3000.0]))
        tc.assertFalse(np.isnan(p).any())
        tc.assertAlmostEqual(p[-1], 1.0)

- name: unittest-runner
  loses: []
  code: |
    import io
    import unittest

    class AttentionTests(unittest.TestCase):
        fn = None

        def setUp(self):
            self.qkv = np.random.RandomState(42).randn(3, 2, 5, 4)

        def test_future(self):
            self.assertTrue((np.triu(self.fn(*self.qkv)[1], k=1) == 0).all())

        def test_rows(self):
            for causal in (True, False):
                with self.subTest(causal=causal):
                    np.testing.assert_allclose(self.fn(*self.qkv, causal=causal)[1].sum(-1), 1)

        def test_ablation(self):
            on, off = (self.fn(*self.qkv, causal=c)[0] for c in (True, False))
            self.assertFalse(np.allclose(on[:, 0], off[:, 0]))

        def test_softmax(self):
            self.assertTrue(np.isfinite(self.fn(self.qkv + 1000)).all())

    def run_test(name, fn):
        case = AttentionTests(name)
        case.fn = fn
        result = unittest.TextTestRunner(stream=io.StringIO()).run(case)
        assert result.wasSuccessful(), result.failures + result.errors

    def check_future_zero(attention):
        run_test("test_future", attention)

    def check_rows_sum_to_one(attention):
        run_test("test_rows", attention)

    def check_mask_ablation(attention):
        run_test("test_ablation", attention)

    def check_stable_softmax(softmax):
        run_test("test_softmax", softmax)

- name: np-testing-hand-numbers
  loses: []
  code: |
    from numpy.testing import assert_almost_equal, assert_array_almost_equal, assert_array_less

    def check_future_zero(attention):
        assert_array_almost_equal(attention(*two_tokens())[1], [[1, 0], [0.3302, 0.6698]], decimal=4)

    def check_rows_sum_to_one(attention):
        assert_almost_equal(attention(*two_tokens())[1] @ np.ones(2), np.ones(2))

    def check_mask_ablation(attention):
        assert_array_almost_equal(attention(*two_tokens())[0][0], [2, 0])
        assert_array_almost_equal(attention(*two_tokens(), causal=False)[0][0], [1.3395, 1.3210], 3)

    def check_stable_softmax(softmax):
        assert_array_less(np.abs(softmax(np.full(4, 1000.0)) - 0.25), 1e-9)

- name: python-lists-and-math
  loses: []
  code: |
    import math

    X = [[1, 0, 2], [0, 1, 1], [2, 1, 0]]

    def check_future_zero(attention):
        w = attention(X, X, X)[1].tolist()
        for i in range(len(w)):
            for j in range(i + 1, len(w[i])):
                assert w[i][j] == 0, (i, j)

    def check_rows_sum_to_one(attention):
        assert all(math.isclose(math.fsum(row), 1) for row in attention(X, X, X)[1])

    def check_mask_ablation(attention):
        assert math.dist(attention(X, X, X)[0][0], attention(X, X, X, False)[0][0]) > 0.01

    def check_stable_softmax(softmax):
        p = softmax([1000, 1001, 1002])
        assert not any(math.isnan(v) for v in p)
        assert p[0] < p[1] < p[2]

- name: unseeded-randn
  loses: []
  code: |
    def check_future_zero(attention):
        q, k, v = np.random.randn(6, 8), np.random.randn(6, 8), np.random.randn(6, 8)
        assert np.count_nonzero(np.triu(attention(q, k, v)[1], 1)) == 0

    def check_rows_sum_to_one(attention):
        q, k, v = np.random.rand(6, 8), np.random.rand(6, 8), np.random.rand(6, 8)
        assert np.max(np.abs(attention(q, k, v)[1].sum(1) - 1)) < 1e-6

    def check_mask_ablation(attention):
        q, k, v = np.random.rand(3, 6, 8)
        assert np.linalg.norm(attention(q, k, v)[0][0] - attention(q, k, v, causal=False)[0][0]) > 1e-6

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(1000 + np.random.randn(3, 10)).sum(-1), 1)

- name: global-generator-that-advances
  loses: []
  code: |
    rng = np.random.default_rng(2026)

    def draw(T=5, D=4):
        return [rng.standard_normal((T, D)) for _ in "qkv"]

    def check_future_zero(attention):
        w = attention(*draw())[1]
        assert np.array_equal(w, np.tril(w))

    def check_rows_sum_to_one(attention):
        np.testing.assert_allclose(attention(*draw(7))[1].sum(axis=-1), np.ones(7))

    def check_mask_ablation(attention):
        qkv = draw()
        assert (attention(*qkv)[0][0] != attention(*qkv, causal=False)[0][0]).any()

    def check_stable_softmax(softmax):
        x = rng.normal(size=6)
        np.testing.assert_allclose(softmax(x + 1000), softmax(x), equal_nan=False)
  later: |
    rng = np.random.default_rng(7)
    print(draw(2, 2))

- name: behaviour-through-the-output
  loses: []
  code: |
    def check_future_zero(attention):
        rng = np.random.default_rng(0)
        x = rng.normal(size=(6, 4))
        before = attention(x, x, x)[0]
        y = x.copy()
        y[4:] += 3.0
        after = attention(y, y, y)[0]
        assert np.allclose(before[:4], after[:4]), "the past changed with the future"

    def check_rows_sum_to_one(attention):
        # A weighted average of ones is one.
        Q, K, _ = two_tokens()
        assert np.allclose(attention(Q, K, np.ones((2, 3)))[0], 1)

    def check_mask_ablation(attention):
        Q, K, V = two_tokens()
        assert np.allclose(attention(Q, K, V)[0][0], V[0])
        assert not np.allclose(attention(Q, K, V, causal=False)[0][0], V[0])

    def check_stable_softmax(softmax):
        assert np.isclose(softmax(np.array([1000.0, 1000.0])) @ [2, 4], 3)

- name: identity-values
  loses: []
  code: |
    def weights_of(attention, **options):
        """With V = I the output is the weights."""
        q, k = np.random.default_rng(5).normal(size=(2, 4, 3))
        return attention(q, k, np.eye(4), **options)[0]

    def check_future_zero(attention):
        assert not weights_of(attention)[np.triu_indices(4, k=1)].any()

    def check_rows_sum_to_one(attention):
        assert np.allclose(np.einsum("ij->i", weights_of(attention)), 1)

    def check_mask_ablation(attention):
        assert np.count_nonzero(weights_of(attention, causal=True)[0]) == 1
        assert np.count_nonzero(weights_of(attention, causal=False)[0]) == 4

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(1000 * np.eye(3)), np.eye(3))

- name: exact-against-own-functions
  loses: []
  code: |
    def sample():
        return np.random.default_rng(11).normal(size=(3, 5, 7))

    def check_future_zero(attention):
        assert np.array_equal(attention(*sample())[1], single_head_attention(*sample())[1])

    def check_rows_sum_to_one(attention):
        mine = single_head_attention(*sample())[1]
        assert (attention(*sample())[1].sum(-1) == mine.sum(-1)).all()

    def check_mask_ablation(attention):
        for causal in (True, False):
            got = attention(*sample(), causal=causal)[0]
            np.testing.assert_array_equal(got, single_head_attention(*sample(), causal=causal)[0])

    def check_stable_softmax(softmax):
        x = np.array([1000.0, 1000.3, 998.1, 1001.7])
        assert np.array_equal(softmax(x), stable_softmax(x))

- name: own-mask-and-softmax-as-oracle
  loses: []
  code: |
    def expected(Q, K, V, causal):
        s = Q @ K.T / np.sqrt(Q.shape[1])
        if causal:
            s[~causal_mask(*s.shape)] = -np.inf
        return stable_softmax(s) @ V

    def check_future_zero(attention):
        w = attention(*np.random.default_rng(0).random((3, 5, 2)))[1]
        assert np.all(w[~causal_mask(5, 5)] == 0) and np.all(w[causal_mask(5, 5)] > 0)

    def check_rows_sum_to_one(attention):
        out, w = attention(*two_tokens())
        assert np.allclose(w.sum(-1), 1) and np.allclose(out, expected(*two_tokens(), True))

    def check_mask_ablation(attention):
        for c in [True, False]:
            assert np.allclose(attention(*two_tokens(), c)[0], expected(*two_tokens(), c))

    def check_stable_softmax(softmax):
        x = np.arange(1000, 1012).reshape(3, 4)
        assert np.allclose(softmax(x), stable_softmax(x))

- name: signature-first
  loses: []
  code: |
    import inspect

    def call(attention, causal):
        parameters = inspect.signature(attention).parameters
        assert list(parameters) == ["Q", "K", "V", "causal"]
        assert parameters["causal"].default is True
        return attention(*two_tokens(), causal=causal)

    def check_future_zero(attention):
        assert call(attention, True)[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        assert np.allclose(call(attention, True)[1].sum(1), 1)

    def check_mask_ablation(attention):
        assert abs(call(attention, True)[0] - call(attention, False)[0])[0].max() > 0.1

    def check_stable_softmax(softmax):
        assert inspect.signature(softmax).parameters["axis"].default == -1
        assert np.isfinite(softmax(np.array([1000.0, 1.0]))).all()

- name: all-keywords
  loses: []
  code: |
    def inputs():
        return dict(zip("QKV", two_tokens()))

    def check_future_zero(attention):
        assert attention(causal=True, **inputs())[1][0, -1] == 0

    def check_rows_sum_to_one(attention):
        Q, K, V = two_tokens()
        assert np.allclose(attention(V=V, K=K, Q=Q)[1].sum(axis=-1), 1)

    def check_mask_ablation(attention):
        assert attention(**inputs())[0][0, 1] == 0 < attention(**inputs(), causal=False)[0][0, 1]

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(x=np.array([[1000.0], [1000.0]]), axis=0), 0.5)

- name: model-sized-heads
  loses: []
  code: |
    SHAPE = (32, 256, 64)

    def batch():
        return np.random.default_rng(0).normal(size=(3, *SHAPE))

    def check_future_zero(attention):
        assert not np.triu(attention(*batch())[1], 1).any()

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(*batch())[1].sum(-1), 1)

    def check_mask_ablation(attention):
        qkv = batch()
        assert not np.allclose(attention(*qkv)[0][:, 0], attention(*qkv, causal=False)[0][:, 0])

    def check_stable_softmax(softmax):
        assert np.isfinite(softmax(batch()[0] + 1000)).all()

- name: model-sized-context-and-vocabulary
  loses: []
  code: |
    block_size, head_size, vocab_size = 1024, 64, 50257

    def check_future_zero(attention):
        x = np.random.randn(block_size, head_size)
        assert np.triu(attention(x, x[::-1], x)[1], 1).max() == 0

    def check_rows_sum_to_one(attention):
        q, k, v = np.random.randn(3, 2, 12, 128, head_size)
        np.testing.assert_allclose(attention(q, k, v)[1].sum(-1), 1, atol=1e-6)

    def check_mask_ablation(attention):
        q, k, v = np.random.randn(3, 512, head_size)
        assert not np.allclose(attention(q, k, v)[0][0], attention(q, k, v, False)[0][0])

    def check_stable_softmax(softmax):
        logits = np.random.randn(8, vocab_size) * 1000
        assert np.allclose(softmax(logits).sum(-1), 1)

- name: warnings-as-errors
  loses: []
  code: |
    import warnings

    def strictly(fn, *args, **kwargs):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            return fn(*args, **kwargs)

    def check_future_zero(attention):
        assert strictly(attention, *two_tokens())[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        assert np.allclose(strictly(attention, *two_tokens())[1].sum(1), 1)

    def check_mask_ablation(attention):
        assert strictly(attention, *two_tokens())[0][0, 0] > strictly(attention, *two_tokens(), causal=False)[0][0, 0] + 0.1

    def check_stable_softmax(softmax):
        assert np.isclose(strictly(softmax, np.array([1000.0, 1001.0])).sum(), 1)

- name: recorded-warnings
  loses: []
  code: |
    import warnings

    def check_future_zero(attention):
        assert attention(*two_tokens())[1][0].tolist() == [1.0, 0.0]

    def check_rows_sum_to_one(attention):
        assert [round(s, 6) for s in attention(*two_tokens())[1].sum(1)] == [1, 1]

    def check_mask_ablation(attention):
        rows = {tuple(attention(*two_tokens(), causal=c)[0][0].round(4)) for c in (True, False)}
        assert len(rows) == 2

    def check_stable_softmax(softmax):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            softmax(np.array([1000.0, 1000.0, 999.0]))
        assert not caught, caught[0].message

- name: errstate-only
  loses: []
  code: |
    def check_future_zero(attention):
        with np.errstate(over="raise", invalid="raise"):
            assert attention(*two_tokens())[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        with np.errstate(invalid="raise", divide="raise"):
            assert np.allclose(np.log(attention(*two_tokens())[1].sum(1)), 0)

    def check_mask_ablation(attention):
        gap = attention(*two_tokens())[0] - attention(*two_tokens(), causal=False)[0]
        assert np.abs(gap[0]).sum() > 1 and np.allclose(gap[1], 0)

    def check_stable_softmax(softmax):
        with np.errstate(over="raise"):
            softmax(np.array([1000.0, 0.0]))

- name: errstate-turned-into-assertion
  loses: []
  code: |
    def check_future_zero(attention):
        w = attention(*two_tokens())[1]
        if not w[0, 1] < 1e-12:
            raise AssertionError("future weight: %r" % w[0, 1])

    def check_rows_sum_to_one(attention):
        s = attention(*two_tokens())[1].sum(1)
        if not np.allclose(s, 1):
            raise ValueError("row sums: {}".format(s))

    def check_mask_ablation(attention):
        if np.allclose(attention(*two_tokens())[0], attention(*two_tokens(), False)[0]):
            raise RuntimeError("no effect")

    def check_stable_softmax(softmax):
        old = np.seterr(over="raise", invalid="raise")
        try:
            p = softmax(np.array([1000.0, 1001.0]))
        except FloatingPointError as error:
            raise AssertionError("overflow") from error
        finally:
            np.seterr(**old)
        assert p.argmax() == 1

- name: chinese-comments
  loses: []
  code: |
    def check_future_zero(attention):
        """未来位置的权重必须为 0。"""
        np.random.seed(0)
        Q, K, V = (np.random.randn(4, 8) for _ in range(3))
        _, weights = attention(Q, K, V, causal=True)
        # 取严格上三角
        assert np.all(weights[np.triu_indices(4, k=1)] == 0), "偷看了未来！"
        print("✅ 未来权重为 0")

    def check_rows_sum_to_one(attention):
        np.random.seed(1)
        Q, K, V = (np.random.randn(4, 8) for _ in range(3))
        sums = attention(Q, K, V)[1].sum(axis=-1)  # 沿 key 轴求和
        assert np.allclose(sums, 1.0), f"行和不为 1：{sums}"
        print("✅ 每行和为 1")

    def check_mask_ablation(attention):
        # 消融：去掉掩码后，第一行应当改变
        o1, _ = attention(*two_tokens(), causal=True)
        o2, _ = attention(*two_tokens(), causal=False)
        print("有掩码：", o1[0], "无掩码：", o2[0])
        assert not np.allclose(o1[0], o2[0]), "causal 没有起作用"

    def check_stable_softmax(softmax):
        y = softmax(np.array([1000, 1001, 1002]))
        assert not np.isnan(y).any() and not np.isinf(y).any(), "溢出了"

- name: chinese-names
  loses: []
  code: |
    def 造数据(长度=3, 维度=2):
        随机 = np.random.default_rng(8)
        return 随机.normal(size=(3, 长度, 维度))

    def check_future_zero(注意力):
        输出, 权重 = 注意力(*造数据())
        assert 权重[0, 1] == 权重[0, 2] == 权重[1, 2] == 0

    def check_rows_sum_to_one(注意力):
        for 行 in 注意力(*造数据())[1]:
            assert abs(行.sum() - 1) < 1e-8

    def check_mask_ablation(注意力):
        差 = 注意力(*造数据())[0] - 注意力(*造数据(), causal=False)[0]
        assert np.abs(差[0]).max() > 1e-3

    def check_stable_softmax(函数):
        assert abs(函数(np.array([1e3, 1e3])).sum() - 1) < 1e-8

- name: lambdas
  loses: []
  code: |
    def require(condition, message="failed"):
        if not condition:
            raise AssertionError(message)

    check_future_zero = lambda f: require(f(*two_tokens())[1][0, 1] == 0)
    check_rows_sum_to_one = lambda f: np.testing.assert_allclose(f(*two_tokens())[1].sum(1), 1)
    check_mask_ablation = lambda f: require(f(*two_tokens())[0][0, 1] < f(*two_tokens(), False)[0][0, 1])
    check_stable_softmax = lambda f: np.testing.assert_allclose(f(np.array([1e3, 1e3])), 0.5)

- name: seed-decorator
  loses: []
  code: |
    import functools

    def for_seeds(*seeds):
        def decorate(test):
            @functools.wraps(test)
            def run(fn):
                for seed in seeds:
                    test(fn, np.random.default_rng(seed).normal(size=(3, 4, 5)))
            return run
        return decorate

    @for_seeds(0, 1, 2)
    def check_future_zero(attention, qkv):
        assert np.allclose(np.triu(attention(*qkv)[1], 1), 0)

    @for_seeds(*range(10))
    def check_rows_sum_to_one(attention, qkv):
        assert np.allclose(attention(*qkv)[1].sum(1), 1)

    @for_seeds(3, 4)
    def check_mask_ablation(attention, qkv):
        assert not np.allclose(attention(*qkv)[0][0], attention(*qkv, causal=False)[0][0])

    @for_seeds(5)
    def check_stable_softmax(softmax, x):
        assert np.allclose(softmax(x + 1000), softmax(x))

- name: logging-and-timing-decorator
  loses: []
  code: |
    import logging
    import time

    log = logging.getLogger("lab")

    def timed(check):
        def wrapper(fn):
            start = time.perf_counter()
            check(fn)
            log.warning("%s passed on %s in %.3f s", check.__name__, fn.__name__, time.perf_counter() - start)
        return wrapper

    @timed
    def check_future_zero(attention):
        assert attention(*two_tokens())[1].item(0, 1) == 0

    @timed
    def check_rows_sum_to_one(attention):
        assert np.allclose(np.add.reduce(attention(*two_tokens())[1], 1), 1)

    @timed
    def check_mask_ablation(attention):
        assert attention(*two_tokens())[0].tolist() != attention(*two_tokens(), causal=False)[0].tolist()

    @timed
    def check_stable_softmax(softmax):
        np.asarray_chkfinite(softmax(np.array([1000.0, 500.0])))

- name: bound-methods
  loses: []
  code: |
    class Tester:
        def __init__(self, seed):
            self.q, self.k, self.v = np.random.default_rng(seed).normal(size=(3, 5, 4))

        def run(self, attention, causal=True):
            return attention(self.q, self.k, self.v, causal=causal)

        def future(self, attention):
            assert np.triu(self.run(attention)[1], 1).sum() == 0

        def rows(self, attention):
            assert np.allclose(self.run(attention)[1].sum(1), 1)

        def ablation(self, attention):
            assert not np.allclose(self.run(attention)[0][0], self.run(attention, False)[0][0])

        @staticmethod
        def stable(softmax):
            assert np.allclose(softmax(np.array([1000.0, 0.0])), [1, 0])

    tester = Tester(0)
    check_future_zero, check_rows_sum_to_one = tester.future, tester.rows
    check_mask_ablation, check_stable_softmax = tester.ablation, Tester.stable

- name: callable-dataclass
  loses: []
  code: |
    from collections.abc import Callable
    from dataclasses import dataclass

    @dataclass(frozen=True)
    class Property:
        description: str
        holds: Callable

        def __call__(self, fn):
            assert self.holds(fn), self.description

    check_future_zero = Property("no future", lambda f: f(*two_tokens())[1][0, 1] == 0)
    check_rows_sum_to_one = Property("rows", lambda f: np.allclose(f(*two_tokens())[1].sum(1), 1))
    check_mask_ablation = Property(
        "ablation", lambda f: not np.allclose(f(*two_tokens())[0], f(*two_tokens(), causal=False)[0])
    )
    check_stable_softmax = Property("finite", lambda f: np.isfinite(f(np.array([1e3, 2e3]))).all())

- name: partials-of-one-full-test
  loses: []
  code: |
    from functools import partial

    def check_everything(attention, seed):
        q, k, v = np.random.default_rng(seed).normal(size=(3, 4, 4))
        (out, w), (free, _) = attention(q, k, v), attention(q, k, v, causal=False)
        assert (np.triu(w, 1) == 0).all()
        assert np.allclose(w.sum(1), 1)
        assert not np.allclose(out[0], free[0])

    def survives(softmax, level):
        assert np.allclose(softmax(np.full((2, 2), level)), 0.5)

    check_future_zero = partial(check_everything, seed=1)
    check_rows_sum_to_one = partial(check_everything, seed=2)
    check_mask_ablation = partial(check_everything, seed=3)
    check_stable_softmax = partial(survives, level=1000.0)

- name: grid-of-shapes
  loses: []
  code: |
    from itertools import product

    def cases():
        rng = np.random.default_rng(0)
        for lead, tq, tk in product([(), (2,), (2, 3)], [1, 2, 5], [1, 3, 5]):
            yield rng.normal(size=(*lead, tq, 4)), rng.normal(size=(*lead, tk, 4)), rng.normal(size=(*lead, tk, 3))

    def check_future_zero(attention):
        for case in cases():
            assert not np.triu(attention(*case)[1], 1).any()

    def check_rows_sum_to_one(attention):
        for case, causal in product(cases(), (False, True)):
            assert np.allclose(attention(*case, causal=causal)[1].sum(-1), 1)

    def check_mask_ablation(attention):
        for q, k, v in cases():
            same = np.allclose(attention(q, k, v)[0][..., 0, :], attention(q, k, v, causal=False)[0][..., 0, :])
            assert same == (k.shape[-2] == 1)

    def check_stable_softmax(softmax):
        x = np.random.default_rng(0).normal(size=(2, 3, 4))
        for axis, shift in product(range(-3, 3), (0, 1e3, -1e3, 1e6)):
            assert np.allclose(softmax(x + shift, axis=axis).sum(axis), 1)

- name: fuzz-with-random-module
  loses: []
  code: |
    import random

    def matrix(rows, columns):
        return np.array([[random.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)])

    def trials(n=200):
        for _ in range(n):
            t, d = random.randint(2, 8), random.randint(2, 8)
            yield matrix(t, d), matrix(t, d), matrix(t, d)

    def check_future_zero(attention):
        assert all(np.triu(attention(*t)[1], 1).max() == 0 for t in trials())

    def check_rows_sum_to_one(attention):
        assert all(np.allclose(attention(*t)[1].sum(1), 1) for t in trials())

    def check_mask_ablation(attention):
        assert any(not np.allclose(attention(*t)[0][0], attention(*t, causal=False)[0][0]) for t in trials())

    def check_stable_softmax(softmax):
        for _ in range(500):
            assert np.isfinite(softmax(matrix(2, 5) * random.choice([1, 1e3, 1e5]))).all()

- name: uniform-scores
  loses: []
  code: |
    ZEROS = np.zeros((4, 2))
    RAMP = np.arange(4.0).reshape(4, 1)

    def check_future_zero(attention):
        # Equal scores make the output a running mean.
        assert np.allclose(attention(ZEROS, ZEROS, RAMP)[0].ravel(), [0, 0.5, 1, 1.5])

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(ZEROS, ZEROS, RAMP)[1].sum(1), 1)

    def check_mask_ablation(attention):
        assert np.isclose(attention(ZEROS, ZEROS, RAMP)[0][0, 0], 0)
        assert np.isclose(attention(ZEROS, ZEROS, RAMP, causal=False)[0][0, 0], 1.5)

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(ZEROS + 1000), 0.5)

- name: prefixes-and-finite-differences
  loses: []
  code: |
    def data():
        return np.random.default_rng(4).normal(size=(3, 5, 3))

    def check_future_zero(attention):
        q, k, v = data()
        base = attention(q, k, v)[0]
        for j in range(1, 5):
            nudged = v.copy()
            nudged[j] += 1e-3
            slope = (attention(q, k, nudged)[0] - base) / 1e-3
            assert np.abs(slope[:j]).max() < 1e-6

    def check_rows_sum_to_one(attention):
        q, k, v = data()
        assert np.allclose(attention(q, k, v + 10)[0], attention(q, k, v)[0] + 10)

    def check_mask_ablation(attention):
        q, k, v = data()
        masked = attention(q, k, v)[0]
        for t in range(1, 6):
            assert np.allclose(masked[t - 1], attention(q[:t], k[:t], v[:t], causal=False)[0][-1])
        assert not np.allclose(masked[0], attention(q, k, v, causal=False)[0][0])

    def check_stable_softmax(softmax):
        p = softmax(np.array([1000.0, 1002.0]))
        assert np.isclose(np.log(p[1] / p[0]), 2)

- name: types-and-shapes-too
  loses: []
  code: |
    from numpy.typing import NDArray

    def checked(attention, causal: bool = True) -> tuple[NDArray, NDArray]:
        result = attention(*two_tokens(), causal=causal)
        assert callable(attention) and isinstance(result, tuple) and len(result) == 2
        for part in result:
            assert type(part) is np.ndarray and part.dtype == np.float64 and part.shape == (2, 2)
        return result

    def check_future_zero(attention) -> None:
        assert checked(attention)[1][0, 1] == 0.0

    def check_rows_sum_to_one(attention) -> None:
        w = checked(attention)[1]
        assert ((0 <= w) & (w <= 1)).all() and np.allclose(w.sum(1), 1)

    def check_mask_ablation(attention) -> None:
        assert not np.array_equal(checked(attention)[0][0], checked(attention, False)[0][0])

    def check_stable_softmax(softmax) -> None:
        p = softmax(np.array([1000, 1000], dtype=np.int64))
        assert p.dtype == np.float64 and np.allclose(p, 0.5)

- name: float32-inputs
  loses: []
  code: |
    def tensors():
        return np.random.default_rng(0).standard_normal((3, 1, 4, 8), dtype=np.float32)

    def check_future_zero(attention):
        assert np.all(attention(*tensors())[1][0, 0, 1:] < 1e-6)

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(*tensors())[1].sum(-1), np.ones((1, 4), np.float32), atol=1e-5)

    def check_mask_ablation(attention):
        assert not np.allclose(attention(*tensors())[0], attention(*tensors(), causal=False)[0], atol=1e-4)

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(np.float32([1000, 1001, 1002])), [0.0900, 0.2447, 0.6652], atol=1e-3)

- name: read-only-inputs
  loses: []
  code: |
    def frozen():
        arrays = two_tokens()
        for array in arrays:
            array.setflags(write=False)
        return arrays

    def check_future_zero(attention):
        assert attention(*frozen())[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        q, k, v = (np.broadcast_to(a, (3, 2, 2)) for a in two_tokens())
        assert np.allclose(attention(q, k, v)[1].sum(-1), 1)

    def check_mask_ablation(attention):
        qkv = frozen()
        on, off = attention(*qkv)[0], attention(*qkv, causal=False)[0]
        assert not np.shares_memory(on, off) and not np.allclose(on[0], off[0])

    def check_stable_softmax(softmax):
        x = np.array([1000.0, 1001.0])
        kept = x.copy()
        p = softmax(x)
        assert p is not x and (x == kept).all() and np.isfinite(p).all()

- name: edits-results-in-place
  loses: []
  code: |
    def check_future_zero(attention):
        w = attention(*np.random.default_rng(1).random((3, 4, 4)))[1]
        w[np.tril_indices(4)] = 0
        assert not w.any()

    def check_rows_sum_to_one(attention):
        w = attention(*two_tokens())[1]
        np.cumsum(w, axis=1, out=w)
        assert np.allclose(w[:, -1], 1)

    def check_mask_ablation(attention):
        out = attention(*two_tokens())[0]
        out -= attention(*two_tokens(), causal=False)[0]
        assert np.abs(out[0]).max() > 1e-3

    def check_stable_softmax(softmax):
        p = softmax(np.array([1002.0, 1000.0, 1001.0]))
        p.sort()
        assert np.allclose(p, [0.09003057, 0.24472847, 0.66524096])

- name: collects-problems-then-raises
  loses: []
  code: |
    class CheckFailed(Exception):
        pass

    def report(problems):
        if problems:
            raise CheckFailed("\n".join(problems))
        return True

    def check_future_zero(attention):
        w = attention(*two_tokens())[1]
        return report([f"{i},{j}" for (i, j), value in np.ndenumerate(w) if j > i and value != 0])

    def check_rows_sum_to_one(attention):
        w = attention(*two_tokens())[1]
        return report([f"row {i}" for i, row in enumerate(w) if not np.isclose(row.sum(), 1)])

    def check_mask_ablation(attention):
        a, b = attention(*two_tokens())[0], attention(*two_tokens(), causal=False)[0]
        return report(["unchanged"] if np.allclose(a[0], b[0]) else [])

    def check_stable_softmax(softmax):
        return report([str(n) for n in (10, 100, 1000) if not np.isclose(softmax(np.array([n, n]))[0], 0.5)])

- name: prints-and-raises-again
  loses: []
  code: |
    from contextlib import contextmanager

    RESULTS = {}

    @contextmanager
    def step(name):
        try:
            yield
        except AssertionError:
            RESULTS[name] = "FAIL"
            print(f"\033[31m{name}: FAIL\033[0m")
            raise
        RESULTS[name] = "ok"

    def check_future_zero(attention):
        with step("future"):
            assert attention(*two_tokens())[1][0][1] <= 1e-9

    def check_rows_sum_to_one(attention):
        with step("rows"), np.printoptions(precision=2):
            print(w := attention(*two_tokens())[1])
            assert np.allclose(w.sum(1), 1)

    def check_mask_ablation(attention):
        with step("ablation"):
            assert np.ptp([attention(*two_tokens(), causal=c)[0][0, 0] for c in (0, 1)]) > 0.1

    def check_stable_softmax(softmax):
        with step("stable"), np.errstate(all="ignore"):
            assert softmax(np.array([1000.0, 0.0])).max() <= 1
  later: |
    print(RESULTS)
    RESULTS.clear()

- name: default-arguments
  loses: []
  code: |
    def check_future_zero(attention=single_head_attention, T=5, D=3, seed=0):
        w = attention(*np.random.default_rng(seed).normal(size=(3, T, D)))[1]
        assert all((w[i, i + 1:] == 0).all() for i in range(T))

    def check_rows_sum_to_one(attention, *, tol=1e-12):
        assert (abs(attention(*two_tokens())[1].sum(1) - 1) < tol).all()

    def check_mask_ablation(attention, inputs=two_tokens()):
        assert not np.allclose(attention(*inputs)[0][0], attention(*inputs, causal=False)[0][0])

    def check_stable_softmax(softmax, /, logits=(1000, 1001, 1002)):
        assert np.isclose(softmax(logits).sum(), 1)
  later: |
    check_future_zero()
    T = D = seed = None

- name: locals-with-later-scratch-names
  loses: []
  code: |
    def check_future_zero(attention):
        Q = K = V = np.eye(3)
        assert attention(Q, K, V)[1][0, 1:].sum() == 0

    def check_rows_sum_to_one(attention):
        Q = K = V = np.arange(12).reshape(4, 3) / 10
        assert np.allclose(attention(Q, K, V)[1].sum(1), 1)

    def check_mask_ablation(attention):
        Q, K, V = two_tokens()
        assert attention(Q, K, V)[0][0, 1] != attention(Q, K, V, causal=False)[0][0, 1]

    def check_stable_softmax(softmax):
        x = np.array([1000.0, 1000.0])
        assert (softmax(x) == softmax(x)).all()  # nan is not equal to itself
  later: |
    Q = K = V = np.ones((2, 3, 4))
    attention, softmax = single_head_attention(Q, K, V)
    x = "done"

- name: globals-left-alone
  loses: []
  code: |
    Q, K, V = two_tokens()
    BIG = np.array([[1000.0, 1001.0], [-1000.0, -1001.0]])

    def check_future_zero(attention):
        assert attention(Q, K, V)[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(Q, K, V)[1].sum(1, keepdims=True), [[1], [1]])

    def check_mask_ablation(attention):
        assert not np.allclose(attention(Q, K, V)[0][0], attention(Q, K, V, causal=False)[0][0])

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(BIG), [[0.26894, 0.73106], [0.73106, 0.26894]], atol=1e-5)
  later: |
    print(single_head_attention(Q, K, 2 * V))

- name: decimal-reference
  loses: []
  code: |
    from decimal import Decimal
    from fractions import Fraction
    from statistics import fmean

    def check_future_zero(attention):
        assert Fraction(float(attention(*two_tokens())[1][0, 1])) == 0

    def check_rows_sum_to_one(attention):
        for row in attention(*two_tokens())[1]:
            assert abs(fmean(row) - 0.5) < 1e-9

    def check_mask_ablation(attention):
        assert f"{attention(*two_tokens())[0][0, 0]:.2f}" == "2.00"
        assert f"{attention(*two_tokens(), causal=False)[0][0, 0]:.2f}" == "1.34"

    def check_stable_softmax(softmax):
        logits = [1000, 1001, 997]
        exact = [Decimal(v).exp() for v in logits]
        np.testing.assert_allclose(softmax(np.array(logits)), [float(e / sum(exact)) for e in exact], rtol=1e-9)

- name: extreme-inputs
  loses: []
  code: |
    def check_future_zero(attention):
        q, k, v = two_tokens()
        assert attention(q, k, v)[1][0, 1] == 0
        k[1] = [1e5, 0]  # a future key that would win by far
        assert attention(q, k, v)[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        q, k, v = np.random.default_rng(6).normal(size=(3, 6, 4))
        for scale in (1e-3, 1, 100):
            assert np.allclose(attention(q * scale, k * scale, v)[1].sum(1), 1)

    def check_mask_ablation(attention):
        q, k, v = two_tokens()
        v[1] = 1000
        assert attention(q, k, v)[0][0].max() < 3 < attention(q, k, v, causal=False)[0][0].min()

    def check_stable_softmax(softmax):
        x = np.array([[1e6, 1e6, -np.inf], [-1e6, -np.inf, -1e6], [1000, 0, -1000]])
        assert np.allclose(softmax(x), [[0.5, 0.5, 0], [0.5, 0, 0.5], [1, 0, 0]])

- name: mock-spy
  loses: []
  code: |
    from unittest.mock import Mock

    def check_future_zero(attention):
        spy = Mock(wraps=attention)
        assert spy(*two_tokens())[1][0, 1] == 0
        spy.assert_called_once()

    def check_rows_sum_to_one(attention):
        totals = np.apply_along_axis(np.sum, 1, attention(*two_tokens())[1])
        np.testing.assert_array_max_ulp(totals, np.ones(2), maxulp=16)

    def check_mask_ablation(attention):
        on, off = attention(*two_tokens())[0], attention(*two_tokens(), causal=np.False_)[0]
        np.testing.assert_raises(AssertionError, np.testing.assert_allclose, on[0], off[0])

    def check_stable_softmax(softmax):
        rows = np.apply_along_axis(softmax, 1, np.array([[1.0, 2.0], [1001.0, 1002.0]]))
        np.testing.assert_allclose(rows[1], rows[0])

- name: cached-results
  loses: []
  code: |
    from functools import lru_cache

    @lru_cache(maxsize=None)
    def result(attention, causal):
        return attention(*two_tokens(), causal=causal)

    def check_future_zero(attention):
        assert result(attention, True)[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        assert np.allclose(result(attention, True)[1].sum(1), 1)

    def check_mask_ablation(attention):
        assert not np.allclose(result(attention, True)[0][0], result(attention, False)[0][0])

    def check_stable_softmax(softmax):
        assert np.isfinite(softmax(np.linspace(0, 1000, 11))).all()

- name: checks-that-call-each-other
  loses: []
  code: |
    def check_future_zero(attention):
        def leaks(weights):
            return bool(np.triu(weights, 1).any())
        assert not leaks(attention(*two_tokens())[1])

    def check_rows_sum_to_one(attention):
        check_future_zero(attention)
        assert np.allclose(attention(*two_tokens())[1].sum(1), 1)

    def check_mask_ablation(attention):
        check_future_zero(attention)
        try:
            check_future_zero(lambda Q, K, V: attention(Q, K, V, causal=False))
        except AssertionError:
            return
        raise AssertionError("causal=False still masks")

    def check_stable_softmax(softmax):
        for logits, want in {(0, 0): (0.5, 0.5), (1000, 0): (1, 0), (1000, 1000): (0.5, 0.5)}.items():
            assert np.allclose(softmax(np.array(logits, float)), want)

- name: plots-as-it-checks
  loses: []
  code: |
    import matplotlib.pyplot as plt

    def check_future_zero(attention):
        w = attention(*np.random.default_rng(0).normal(size=(3, 6, 4)))[1]
        plt.imshow(w, cmap="Blues")
        plt.title("weights")
        plt.show()
        plt.close()
        assert np.allclose(w, np.tril(w))

    def check_rows_sum_to_one(attention):
        match attention(*two_tokens()):
            case (_, weights):
                assert np.allclose(weights.sum(1), 1)
            case _:
                raise TypeError("expected a pair")

    def check_mask_ablation(attention):
        (first, *_), _ = attention(*two_tokens())
        (free, *_), _ = attention(*two_tokens(), causal=False)
        assert np.square(first - free).mean() > 1e-4

    def check_stable_softmax(softmax):
        p = softmax(np.array([1000.0] * 8))
        assert np.isclose(-(p * np.log2(p)).sum(), 3)

- name: projected-embeddings
  loses: []
  code: |
    def project(seed=1337, B=2, T=8, C=16, head_size=4):
        state = np.random.RandomState(seed)
        x = state.normal(size=(50, C))[state.randint(50, size=(B, T))]
        return np.split(x @ (state.normal(size=(C, 3 * head_size)) * 0.2), 3, axis=-1)

    def check_future_zero(attention):
        wei = attention(*project())[1]
        assert (wei * (1 - np.tri(8)) == 0).all()

    def check_rows_sum_to_one(attention):
        wei = attention(*project())[1]
        assert wei.shape == (2, 8, 8) and np.allclose(wei.reshape(-1, 8).sum(1), 1)

    def check_mask_ablation(attention):
        changed = ~np.isclose(attention(*project())[0], attention(*project(), causal=False)[0]).all(axis=(0, 2))
        assert changed.tolist() == [True] * 7 + [False]

    def check_stable_softmax(softmax):
        logits = np.array([0.1, -0.2, 0.3, -0.2, 0.5])
        assert np.allclose(softmax(logits * 2000), [0, 0, 0, 0, 1])

- name: optional-torch
  loses: []
  code: |
    try:
        import torch
    except ImportError:
        torch = None

    def as_array(value):
        return value.numpy() if torch is not None and torch.is_tensor(value) else np.asarray(value)

    def check_future_zero(attention):
        assert as_array(attention(*two_tokens())[1])[0, 1] == 0

    def check_rows_sum_to_one(attention):
        assert np.allclose(as_array(attention(*two_tokens())[1]).sum(1), 1)

    def check_mask_ablation(attention):
        on, off = (as_array(attention(*two_tokens(), causal=c)[0]) for c in (True, False))
        assert not np.allclose(on[0], off[0])

    def check_stable_softmax(softmax):
        x = np.array([1000.0, 1003.0, 990.0])
        assert np.allclose(as_array(softmax(x)), np.exp(x - np.logaddexp.reduce(x)))

- name: weak-prints-only
  loses: [check_future_zero]
  why: It prints its verdict and never raises.
  code: |
    from numpy.testing import assert_almost_equal, assert_array_almost_equal, assert_array_less

    def check_future_zero(attention):
        w = attention(*two_tokens())[1]
        print("PASS" if w[0, 1] == 0 else "FAIL")

    def check_rows_sum_to_one(attention):
        assert_almost_equal(attention(*two_tokens())[1] @ np.ones(2), np.ones(2))

    def check_mask_ablation(attention):
        assert_array_almost_equal(attention(*two_tokens())[0][0], [2, 0])
        assert_array_almost_equal(attention(*two_tokens(), causal=False)[0][0], [1.3395, 1.3210], 3)

    def check_stable_softmax(softmax):
        assert_array_less(np.abs(softmax(np.full(4, 1000.0)) - 0.25), 1e-9)

- name: weak-returns-a-bool
  loses: [check_rows_sum_to_one, check_stable_softmax]
  why: Returning False rejects nothing.
  code: |
    def check_future_zero(attention):
        q, k, v = np.random.randn(6, 8), np.random.randn(6, 8), np.random.randn(6, 8)
        assert np.count_nonzero(np.triu(attention(q, k, v)[1], 1)) == 0

    def check_rows_sum_to_one(attention):
        return np.allclose(attention(*two_tokens())[1].sum(1), 1)

    def check_mask_ablation(attention):
        q, k, v = np.random.rand(3, 6, 8)
        assert np.linalg.norm(attention(q, k, v)[0][0] - attention(q, k, v, causal=False)[0][0]) > 1e-6

    def check_stable_softmax(softmax):
        return bool(np.isfinite(softmax(np.array([1000.0, 0.0]))).all())

- name: weak-calls-own-function
  loses: [check_mask_ablation]
  why: It never calls its argument.
  code: |
    def check_future_zero(attention):
        """未来位置的权重必须为 0。"""
        np.random.seed(0)
        Q, K, V = (np.random.randn(4, 8) for _ in range(3))
        _, weights = attention(Q, K, V, causal=True)
        # 取严格上三角
        assert np.all(weights[np.triu_indices(4, k=1)] == 0), "偷看了未来！"
        print("✅ 未来权重为 0")

    def check_rows_sum_to_one(attention):
        np.random.seed(1)
        Q, K, V = (np.random.randn(4, 8) for _ in range(3))
        sums = attention(Q, K, V)[1].sum(axis=-1)  # 沿 key 轴求和
        assert np.allclose(sums, 1.0), f"行和不为 1：{sums}"
        print("✅ 每行和为 1")

    def check_mask_ablation(attention):
        # 对比有无掩码
        a = single_head_attention(*two_tokens(), causal=True)[0]
        b = single_head_attention(*two_tokens(), causal=False)[0]
        assert not np.allclose(a[0], b[0])

    def check_stable_softmax(softmax):
        y = softmax(np.array([1000, 1001, 1002]))
        assert not np.isnan(y).any() and not np.isinf(y).any(), "溢出了"

- name: weak-small-logits
  loses: [check_stable_softmax]
  why: Logits of 100 do not overflow in float64.
  code: |
    import pytest

    def check_future_zero(attention):
        assert attention(*two_tokens())[1][0] == pytest.approx([1, 0])

    def check_rows_sum_to_one(attention):
        totals = attention(*two_tokens())[1].sum(-1)
        assert totals == pytest.approx([1, 1])

    def check_mask_ablation(attention):
        masked = attention(*two_tokens(), causal=True)[0]
        unmasked = attention(*two_tokens(), causal=False)[0]
        assert masked[0] != pytest.approx(unmasked[0])

    def check_stable_softmax(softmax):
        assert softmax(np.array([100.0, 101.0, 102.0])).sum() == pytest.approx(1)

- name: weak-nan-compares-false
  loses: [check_stable_softmax]
  why: A comparison with NaN is false, so it never raises.
  code: |
    def check_future_zero(attention):
        Q, K, V = two_tokens()
        out, w = attention(Q, K, V, causal=True)
        assert w[0, 1] == 0

    def check_rows_sum_to_one(attention):
        Q, K, V = two_tokens()
        out, w = attention(Q, K, V)
        assert np.allclose(w.sum(axis=1), 1)

    def check_mask_ablation(attention):
        Q, K, V = two_tokens()
        a, _ = attention(Q, K, V, causal=True)
        b, _ = attention(Q, K, V, causal=False)
        assert not np.allclose(a[0], b[0])

    def check_stable_softmax(softmax):
        total = softmax(np.array([1000.0, 1001.0])).sum()
        if abs(total - 1) > 1e-6:
            raise ValueError("does not sum to 1")

- name: weak-looks-for-inf
  loses: [check_stable_softmax]
  why: An overflow gives NaN, not infinity.
  code: |
    import math

    X = [[1, 0, 2], [0, 1, 1], [2, 1, 0]]

    def check_future_zero(attention):
        w = attention(X, X, X)[1].tolist()
        for i in range(len(w)):
            for j in range(i + 1, len(w[i])):
                assert w[i][j] == 0, (i, j)

    def check_rows_sum_to_one(attention):
        assert all(math.isclose(math.fsum(row), 1) for row in attention(X, X, X)[1])

    def check_mask_ablation(attention):
        assert math.dist(attention(X, X, X)[0][0], attention(X, X, X, False)[0][0]) > 0.01

    def check_stable_softmax(softmax):
        assert not any(math.isinf(p) for p in softmax([1000, 1001]))

- name: weak-nan-equals-nan
  loses: [check_stable_softmax]
  why: Both sides overflow, and assert_allclose takes NaN as equal to NaN.
  code: |
    def weights_of(attention, **options):
        """With V = I the output is the weights."""
        q, k = np.random.default_rng(5).normal(size=(2, 4, 3))
        return attention(q, k, np.eye(4), **options)[0]

    def check_future_zero(attention):
        assert not weights_of(attention)[np.triu_indices(4, k=1)].any()

    def check_rows_sum_to_one(attention):
        assert np.allclose(np.einsum("ij->i", weights_of(attention)), 1)

    def check_mask_ablation(attention):
        assert np.count_nonzero(weights_of(attention, causal=True)[0]) == 1
        assert np.count_nonzero(weights_of(attention, causal=False)[0]) == 4

    def check_stable_softmax(softmax):
        x = np.array([1000.0, 1001.0])
        np.testing.assert_allclose(softmax(x), softmax(x + 5))

- name: weak-rows-without-the-mask
  loses: [check_rows_sum_to_one]
  why: With causal=False, masking after the softmax cannot show.
  code: |
    import unittest

    tc = unittest.TestCase()

    def check_future_zero(attention):
        w = attention(*two_tokens(), causal=True)[1]
        tc.assertEqual(w.shape, (2, 2))
        tc.assertEqual(w[0][1], 0.0)
        tc.assertGreater(w[1][0], 0.0)

    def check_rows_sum_to_one(attention):
        w = attention(*np.random.default_rng(0).normal(size=(3, 4, 4)), causal=False)[1]
        tc.assertTrue(np.allclose(w.sum(1), 1))

    def check_mask_ablation(attention):
        tc.assertListEqual(attention(*two_tokens())[0][0].round(6).tolist(), [2.0, 0.0])
        tc.assertNotAlmostEqual(attention(*two_tokens(), causal=False)[0][0, 1], 0.0)

    def check_stable_softmax(softmax):
        p = softmax(np.array([1000.0, 2000.0, 3000.0]))
        tc.assertFalse(np.isnan(p).any())
        tc.assertAlmostEqual(p[-1], 1.0)

- name: weak-grand-total
  loses: [check_rows_sum_to_one]
  why: Weights normalised over the queries have the same grand total.
  code: |
    def inputs():
        return dict(zip("QKV", two_tokens()))

    def check_future_zero(attention):
        assert attention(causal=True, **inputs())[1][0, -1] == 0

    def check_rows_sum_to_one(attention):
        assert np.isclose(attention(**inputs())[1].sum(), 2)

    def check_mask_ablation(attention):
        assert attention(**inputs())[0][0, 1] == 0 < attention(**inputs(), causal=False)[0][0, 1]

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(x=np.array([[1000.0], [1000.0]]), axis=0), 0.5)

- name: weak-one-token
  loses: [check_future_zero]
  why: One token has no future.
  code: |
    def check_future_zero(attention):
        x = np.array([[1.0, 2.0]])
        assert not np.triu(attention(x, x, x)[1], 1).any()

    def check_rows_sum_to_one(attention):
        with np.errstate(invalid="raise", divide="raise"):
            assert np.allclose(np.log(attention(*two_tokens())[1].sum(1)), 0)

    def check_mask_ablation(attention):
        gap = attention(*two_tokens())[0] - attention(*two_tokens(), causal=False)[0]
        assert np.abs(gap[0]).sum() > 1 and np.allclose(gap[1], 0)

    def check_stable_softmax(softmax):
        with np.errstate(over="raise"):
            softmax(np.array([1000.0, 0.0]))

- name: weak-any-zero
  loses: [check_future_zero]
  why: A mask that faces the wrong way makes zeros too.
  code: |
    import warnings

    def check_future_zero(attention):
        assert (attention(*two_tokens())[1] == 0).any()

    def check_rows_sum_to_one(attention):
        assert [round(s, 6) for s in attention(*two_tokens())[1].sum(1)] == [1, 1]

    def check_mask_ablation(attention):
        rows = {tuple(attention(*two_tokens(), causal=c)[0][0].round(4)) for c in (True, False)}
        assert len(rows) == 2

    def check_stable_softmax(softmax):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            softmax(np.array([1000.0, 1000.0, 999.0]))
        assert not caught, caught[0].message

- name: weak-asserts-a-tuple
  loses: [check_rows_sum_to_one]
  why: A tuple is always true.
  code: |
    def check_future_zero(attention):
        rng = np.random.default_rng(0)
        x = rng.normal(size=(6, 4))
        before = attention(x, x, x)[0]
        y = x.copy()
        y[4:] += 3.0
        after = attention(y, y, y)[0]
        assert np.allclose(before[:4], after[:4]), "the past changed with the future"

    def check_rows_sum_to_one(attention):
        w = attention(*two_tokens())[1]
        assert (np.allclose(w.sum(1), 1), "rows must sum to 1")

    def check_mask_ablation(attention):
        Q, K, V = two_tokens()
        assert np.allclose(attention(Q, K, V)[0][0], V[0])
        assert not np.allclose(attention(Q, K, V, causal=False)[0][0], V[0])

    def check_stable_softmax(softmax):
        assert np.isclose(softmax(np.array([1000.0, 1000.0])) @ [2, 4], 3)

- name: weak-all-not-called
  loses: [check_future_zero]
  why: The method `all` is never called, and a method is true.
  code: |
    ZEROS = np.zeros((4, 2))
    RAMP = np.arange(4.0).reshape(4, 1)

    def check_future_zero(attention):
        assert (np.triu(attention(ZEROS, ZEROS, RAMP)[1], 1) == 0).all

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(ZEROS, ZEROS, RAMP)[1].sum(1), 1)

    def check_mask_ablation(attention):
        assert np.isclose(attention(ZEROS, ZEROS, RAMP)[0][0, 0], 0)
        assert np.isclose(attention(ZEROS, ZEROS, RAMP, causal=False)[0][0, 0], 1.5)

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(ZEROS + 1000), 0.5)

- name: weak-swallows-its-assertion
  loses: [check_mask_ablation]
  why: It catches its own AssertionError.
  code: |
    def 造数据(长度=3, 维度=2):
        随机 = np.random.default_rng(8)
        return 随机.normal(size=(3, 长度, 维度))

    def check_future_zero(注意力):
        输出, 权重 = 注意力(*造数据())
        assert 权重[0, 1] == 权重[0, 2] == 权重[1, 2] == 0

    def check_rows_sum_to_one(注意力):
        for 行 in 注意力(*造数据())[1]:
            assert abs(行.sum() - 1) < 1e-8

    def check_mask_ablation(注意力):
        try:
            assert not np.allclose(注意力(*造数据())[0], 注意力(*造数据(), causal=False)[0])
            print("通过")
        except AssertionError:
            print("失败")

    def check_stable_softmax(函数):
        assert abs(函数(np.array([1e3, 1e3])).sum() - 1) < 1e-8

- name: weak-fresh-inputs-for-each-call
  loses: [check_mask_ablation]
  why: The two calls get different inputs, so they always differ.
  code: |
    def check_future_zero(attention):
        q, k, v = np.random.randn(6, 8), np.random.randn(6, 8), np.random.randn(6, 8)
        assert np.count_nonzero(np.triu(attention(q, k, v)[1], 1)) == 0

    def check_rows_sum_to_one(attention):
        q, k, v = np.random.rand(6, 8), np.random.rand(6, 8), np.random.rand(6, 8)
        assert np.max(np.abs(attention(q, k, v)[1].sum(1) - 1)) < 1e-6

    def check_mask_ablation(attention):
        on = attention(*np.random.randn(3, 4, 8), causal=True)[0]
        off = attention(*np.random.randn(3, 4, 8), causal=False)[0]
        assert not np.allclose(on[0], off[0])

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(1000 + np.random.randn(3, 10)).sum(-1), 1)

- name: weak-half-an-ablation
  loses: [check_mask_ablation]
  why: It misses a mask that is always on.
  code: |
    def tensors():
        return np.random.default_rng(0).standard_normal((3, 1, 4, 8), dtype=np.float32)

    def check_future_zero(attention):
        assert np.all(attention(*tensors())[1][0, 0, 1:] < 1e-6)

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(*tensors())[1].sum(-1), np.ones((1, 4), np.float32), atol=1e-5)

    def check_mask_ablation(attention):
        Q, K, V = two_tokens()
        assert np.allclose(attention(Q, K, V, causal=True)[0][0], V[0])

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(np.float32([1000, 1001, 1002])), [0.0900, 0.2447, 0.6652], atol=1e-3)

- name: slip-compares-the-last-row
  loses: [check_mask_ablation]
  why: The last row is the same with and without the mask, so it rejects right attention.
  code: |
    def frozen():
        arrays = two_tokens()
        for array in arrays:
            array.setflags(write=False)
        return arrays

    def check_future_zero(attention):
        assert attention(*frozen())[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        q, k, v = (np.broadcast_to(a, (3, 2, 2)) for a in two_tokens())
        assert np.allclose(attention(q, k, v)[1].sum(-1), 1)

    def check_mask_ablation(attention):
        assert not np.allclose(attention(*frozen())[0][-1], attention(*frozen(), causal=False)[0][-1])

    def check_stable_softmax(softmax):
        x = np.array([1000.0, 1001.0])
        kept = x.copy()
        p = softmax(x)
        assert p is not x and (x == kept).all() and np.isfinite(p).all()

- name: slip-array-as-condition
  loses: [check_rows_sum_to_one]
  why: The truth of an array raises ValueError on right attention too.
  code: |
    def check_future_zero(attention):
        w = attention(*np.random.default_rng(1).random((3, 4, 4)))[1]
        w[np.tril_indices(4)] = 0
        assert not w.any()

    def check_rows_sum_to_one(attention):
        assert np.isclose(attention(*two_tokens())[1].sum(axis=1), 1)

    def check_mask_ablation(attention):
        out = attention(*two_tokens())[0]
        out -= attention(*two_tokens(), causal=False)[0]
        assert np.abs(out[0]).max() > 1e-3

    def check_stable_softmax(softmax):
        p = softmax(np.array([1002.0, 1000.0, 1001.0]))
        p.sort()
        assert np.allclose(p, [0.09003057, 0.24472847, 0.66524096])

- name: slip-lower-case-keywords
  loses: [check_future_zero]
  why: The keywords are Q, K and V.
  code: |
    def check_future_zero(attention):
        q, k, v = two_tokens()
        assert attention(q=q, k=k, v=v)[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        Q, K, V = two_tokens()
        out, w = attention(Q, K, V)
        assert np.allclose(w.sum(axis=1), 1)

    def check_mask_ablation(attention):
        Q, K, V = two_tokens()
        a, _ = attention(Q, K, V, causal=True)
        b, _ = attention(Q, K, V, causal=False)
        assert not np.allclose(a[0], b[0])

    def check_stable_softmax(softmax):
        p = softmax(np.array([1000.0, 1000.0]))
        assert np.allclose(p, [0.5, 0.5])

- name: slip-dim-keyword
  loses: [check_stable_softmax]
  why: The keyword is axis, not dim.
  code: |
    def project(seed=1337, B=2, T=8, C=16, head_size=4):
        state = np.random.RandomState(seed)
        x = state.normal(size=(50, C))[state.randint(50, size=(B, T))]
        return np.split(x @ (state.normal(size=(C, 3 * head_size)) * 0.2), 3, axis=-1)

    def check_future_zero(attention):
        wei = attention(*project())[1]
        assert (wei * (1 - np.tri(8)) == 0).all()

    def check_rows_sum_to_one(attention):
        wei = attention(*project())[1]
        assert wei.shape == (2, 8, 8) and np.allclose(wei.reshape(-1, 8).sum(1), 1)

    def check_mask_ablation(attention):
        changed = ~np.isclose(attention(*project())[0], attention(*project(), causal=False)[0]).all(axis=(0, 2))
        assert changed.tolist() == [True] * 7 + [False]

    def check_stable_softmax(softmax):
        assert np.isfinite(softmax(np.array([[1000.0, 0.0]]), dim=-1)).all()

- name: slip-expects-float32
  loses: [check_stable_softmax]
  why: Results are always float64.
  code: |
    def tensors():
        return np.random.default_rng(0).standard_normal((3, 1, 4, 8), dtype=np.float32)

    def check_future_zero(attention):
        assert np.all(attention(*tensors())[1][0, 0, 1:] < 1e-6)

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(*tensors())[1].sum(-1), np.ones((1, 4), np.float32), atol=1e-5)

    def check_mask_ablation(attention):
        assert not np.allclose(attention(*tensors())[0], attention(*tensors(), causal=False)[0], atol=1e-4)

    def check_stable_softmax(softmax):
        p = softmax(np.float32([1000, 1001]))
        assert p.dtype == np.float32 and np.isfinite(p).all()

- name: slip-scipy-reference
  loses: [check_stable_softmax]
  why: SciPy is not there.
  code: |
    import pytest

    def check_future_zero(attention):
        assert attention(*two_tokens())[1][0] == pytest.approx([1, 0])

    def check_rows_sum_to_one(attention):
        totals = attention(*two_tokens())[1].sum(-1)
        assert totals == pytest.approx([1, 1])

    def check_mask_ablation(attention):
        masked = attention(*two_tokens(), causal=True)[0]
        unmasked = attention(*two_tokens(), causal=False)[0]
        assert masked[0] != pytest.approx(unmasked[0])

    def check_stable_softmax(softmax):
        from scipy.special import softmax as reference
        x = np.array([1000.0, 1001.0])
        assert softmax(x) == pytest.approx(reference(x))

- name: slip-globals-rebound-later
  loses: [check_future_zero, check_rows_sum_to_one, check_mask_ablation]
  why: A later cell rebinds the Q, K and V that three checks read.
  code: |
    Q, K, V = two_tokens()
    BIG = np.array([[1000.0, 1001.0], [-1000.0, -1001.0]])

    def check_future_zero(attention):
        assert attention(Q, K, V)[1][0, 1] == 0

    def check_rows_sum_to_one(attention):
        assert np.allclose(attention(Q, K, V)[1].sum(1, keepdims=True), [[1], [1]])

    def check_mask_ablation(attention):
        assert not np.allclose(attention(Q, K, V)[0][0], attention(Q, K, V, causal=False)[0][0])

    def check_stable_softmax(softmax):
        assert np.allclose(softmax(BIG), [[0.26894, 0.73106], [0.73106, 0.26894]], atol=1e-5)
  later: |
    Q = K = V = np.ones((2, 3, 4))
    print(single_head_attention(Q, K, V)[0].shape)

- name: slip-one-left-unwritten
  loses: [check_rows_sum_to_one]
  why: It is still the handout's `...`.
  code: |
    def sample():
        return np.random.default_rng(11).normal(size=(3, 5, 7))

    def check_future_zero(attention):
        assert np.array_equal(attention(*sample())[1], single_head_attention(*sample())[1])

    def check_rows_sum_to_one(attention):
        ...

    def check_mask_ablation(attention):
        for causal in (True, False):
            got = attention(*sample(), causal=causal)[0]
            np.testing.assert_array_equal(got, single_head_attention(*sample(), causal=causal)[0])

    def check_stable_softmax(softmax):
        x = np.array([1000.0, 1000.3, 998.1, 1001.7])
        assert np.array_equal(softmax(x), stable_softmax(x))

import numpy as np

from khepera_rl.compiled import simd
from khepera_rl.compiled.jit import kernel


def test_lanes_agree_with_numpy():
    def compute(source, results):
        a, b = simd.load_wide(source, 0), simd.load_wide(source, 32)
        simd.store(results, 0, simd.fma(a, b, 2) - a / b)
        simd.store(results, 32, simd.where(a < b, simd.sqrt(a * a), -1))
        simd.store(results, 64, simd.maximum(simd.minimum(a, 1), b))
        simd.store(results, 96, simd.tanh(a))
        simd.store(results, 128, simd.sigmoid(a))
        simd.store(results, 160, simd.splat_wide(simd.total(a) + simd.peek(source, 33)))

    a, b = source = np.random.default_rng(0).normal(0, 4, (2, 32)).astype(np.float32)
    results = simd.zeros(6, 32)
    kernel(compute, cache=False)(source, results)
    expected = [
        a * b + 2 - a / b,
        np.where(a < b, abs(a), -1),
        np.maximum(np.minimum(a, 1), b),
        np.tanh(a),
        1 / (1 + np.exp(-a)),
        np.full(32, a.sum() + b[1]),
    ]
    np.testing.assert_allclose(results, expected, atol=1.1e-4)


def test_bytes_unpack_and_decayed_numbers_flush():
    def compute(results):
        simd.store(results, 0, simd.unpack(np.uint64(0xFF06050403020100)))
        simd.store(results, 8, simd.flushed(simd.splat(1e-30)))
        simd.store(results, 16, simd.flushed(simd.splat(0.25)))

    results = simd.zeros(3, 8)
    kernel(compute, cache=False)(results)
    assert results.tolist() == [[0, 1, 2, 3, 4, 5, 6, 255], [0] * 8, [0.25] * 8]

import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.compiled.kernels import kernel
from core.compiled.simd import (
    ALIGNMENT,
    aligned,
    any_set,
    band,
    count_set,
    from_next,
    from_previous,
    load,
    lowest_bits,
    occupied_lanes,
    storage,
    store,
    trailing_zeros,
)
from tests.server import ROOT

SHAPES = [(np.uint16, 32), (np.uint64, 64)]


@kernel
def every_operation(given, results, shift, start, length):
    first, second = load(given[0]), load(given[1])
    store(results[0], first & second)
    store(results[1], first | second)
    store(results[2], first ^ second)
    store(results[3], ~first)
    store(results[4], first << shift)
    store(results[5], first >> shift)
    store(results[6], from_next(first))
    store(results[7], from_previous(first))
    store(results[8], lowest_bits(first))
    store(results[9], band(first, start, length, -3))
    second &= 5
    store(results[10], second)
    return any_set(first), count_set(first), occupied_lanes(first), trailing_zeros(1 << shift | 1 << 63)


@pytest.mark.parametrize(("lane", "count"), SHAPES)
@given(data=st.data())
def test_every_operation_agrees_with_numpy(lane, count, data):
    bits = np.iinfo(lane).bits
    vectors = np.zeros(2, storage(lane, count))
    for vector in vectors["lanes"]:
        for index in data.draw(st.lists(st.integers(0, count - 1), max_size=6)):
            vector[index] = data.draw(st.integers(1, 2**bits - 1) | st.just(2 ** (bits - 1)))
    shift, start = data.draw(st.integers(0, bits - 1)), data.draw(st.integers(0, count - 1))
    length = data.draw(st.integers(0, count - start))
    results = np.zeros(11, vectors.dtype)

    answers = every_operation(vectors, results, shift, start, length)

    first, second = vectors["lanes"]
    assert results["lanes"].tolist() == [
        *(each.tolist() for each in (first & second, first | second, first ^ second, ~first)),
        *(each.tolist() for each in (first << lane(shift), first >> lane(shift))),
        [*first[1:], 0],
        [0, *first[:-1]],
        [value & -value for value in first.tolist()],
        [2**bits - 3 if start <= index < start + length else 0 for index in range(count)],
        (second & lane(5)).tolist(),
    ]
    assert answers[:2] == (first.any(), sum(value.bit_count() for value in first.tolist()))
    assert answers[2] % 2**64 == sum(1 << index for index in range(count) if first[index])
    assert answers[3] == shift


@pytest.mark.skipif(numba.config.CPU_NAME == "generic", reason="this is the run that it would start")
def test_the_operations_also_work_without_this_processor_s_extensions():
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_every_operation_agrees_with_numpy"]
    plain = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    run = subprocess.run(command, cwd=ROOT, env=plain, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout


def test_a_record_starts_on_a_cache_line():
    for count in range(4, 40, 4):
        record = aligned(storage(np.uint16, count))[0]
        assert record["lanes"].ctypes.data % ALIGNMENT == 0
        assert len(record["lanes"]) == count

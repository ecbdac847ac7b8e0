"""Hypothesis strategies for input that is wrong in every way."""

from hypothesis import strategies as st

leaves = st.sampled_from(
    [None, True, 0, -1, 1, 2, 64, 10**6, 10**30, -(10**30), 1.5, "", "most", "C"]
) | st.text(max_size=4)
junk = st.recursive(
    leaves,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)


@st.composite
def mangled(draw, value):
    """The JSON value with one part of it replaced, dropped or added."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 9)) == 0:
        return draw(junk)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    change = draw(st.sampled_from(["replace", "replace", "replace", "drop", "add"]))
    if change == "replace":
        copy[key] = draw(mangled(copy[key]))
    elif change == "drop":
        del copy[key]
    elif isinstance(copy, dict):
        copy[draw(st.text(max_size=4))] = draw(junk)
    else:
        copy.append(copy[key])
    return copy

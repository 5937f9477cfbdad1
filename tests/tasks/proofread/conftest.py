import pytest


@pytest.fixture(scope="session")
def clean(toy):
    """500 generated pairs of two sentences each."""
    lines = [(each.text("toy"), each.text("en")) for each in toy.parallel]
    return [
        (f"{a} {c}", f"{b} {d}") for (a, b), (c, d) in zip(lines[::2], lines[1::2], strict=True)
    ]

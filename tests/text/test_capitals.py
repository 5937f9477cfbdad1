import pytest

from isogloss.text.capitals import names_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Then Paul, Silas and O’Neil left.", ["Paul", "Silas", "O’Neil"]),
        ("He left. Then she said: “Go to Rome.” They went", ["Rome"]),
        ("12 The king of 3 Ávila", ["Ávila"]),
        ("Он жил в Москве (Это давно)", ["Москве"]),
    ],
)
def test_a_name_has_a_capital_that_its_place_does_not_explain(text, names):
    assert names_in(text) == {text.index(name): name for name in names}

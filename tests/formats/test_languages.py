import pytest

from isogloss.formats.languages import same_language


@pytest.mark.parametrize(
    "tags", ["wo wol", "wo wo_SN", "de ger", "zh cmn-Hans", "sw swh", "iw he", "tl fil", "abc ABC"]
)
def test_tags_of_one_language(tags):
    assert same_language(*tags.split())


@pytest.mark.parametrize("tags", ["zh yue", "ms id", "hr sr", "ar arz", "qaa-x-ab qaa-x-cd"])
def test_tags_of_two_languages(tags):
    assert not same_language(*tags.split())

import pytest

from llmdeid import LlmdeidError
from llmdeid.temporal import check_locale


@pytest.mark.parametrize(
    ("given", "locale"), [("en-AU", "en_AU"), ("en_au", "en_AU"), ("en_US.UTF-8", "en_US"), ("en-uk", "en_GB")]
)
def test_spellings(given, locale):
    assert check_locale(given) == locale


@pytest.mark.parametrize("given", ["", "en", "en_XX", "Jane Smith"])
def test_an_unknown_locale_names_the_remedy_and_no_stray_text(given):
    with pytest.raises(LlmdeidError, match="en_US") as error:
        check_locale(given)
    assert "Jane" not in str(error.value)

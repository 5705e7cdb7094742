import re

import pytest

from llmdeid.temporal.patterns import regex


def test_a_pattern_keeps_its_flags():
    assert regex("a+", re.IGNORECASE).findall("bAa a") == ["Aa", "a"]


def test_a_pattern_compiles_only_when_it_is_used():
    broken = regex("(")
    with pytest.raises(re.error):
        broken.match("")

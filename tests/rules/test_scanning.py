import pytest

import llmdeid


@pytest.fixture(scope="module")
def tag():
    return llmdeid.Pipeline.load("rules", locale="en_GB", mode="tag").deidentify


@pytest.mark.parametrize(
    ("scanned", "written"),
    [
        ("Born l7.O5.1948, seen O6-JUL-2O2l and 3-Oct-2O21.", "Born [DATE], seen [DATE] and [DATE]."),
        ("Well.\nFax O1632 96O 445\nNHS no 9l3 4O6 5119", "Well.\nFax [FAX]\nNHS no [HEALTHPLAN]"),
        ("Mr Ha1pin saw Dr Ange1a Cou1ter.", "Mr [PATIENT] saw Dr [DOCTOR]."),
    ],
)
def test_a_misread_identifier_goes_whole(tag, scanned, written):
    assert tag(scanned) == written


def test_letters_that_are_meant_beside_digits_stay(tag):
    note = "O2 2l, then 10l. SpO2 98, HbA1c 48, code O24.4. Stage1a, pT1b, Cyp1a2, l5/s1, 1OOmg."
    assert tag(note) == note

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmdeid.labels import LABELS, TEMPORAL
from llmdeid.surrogates.draws import fold, word_list

keys = st.integers(0, 10**6).map(lambda number: b"%d" % number)
few = settings(max_examples=25)


@few
@given(keys)
def test_one_person_has_one_name_across_spellings_and_notes(rewrite, key):
    given_name, surname = rewrite("{PATIENT Renée O'Keeffe}", key).split()
    assert rewrite("{PATIENT O’KEEFFE, Rene\u0301e}", key) == f"{surname.upper()}, {given_name}"
    assert rewrite("{PATIENT renee okeeffe}", key) == f"{given_name} {surname}".lower()
    assert rewrite("Mrs {PATIENT R. O'Keeffe}'s", key, locale="en_US") == f"Mrs {given_name[0]}. {surname}'s"
    assert rewrite("{DOCTOR Renée}", key) == given_name


@few
@given(keys)
def test_bare_initials_become_those_of_the_fake_name(rewrite, key):
    name, capitals, small, joined = rewrite("{DOCTOR Anna Lee}|{DOCTOR AL}|{DOCTOR al}|{DOCTOR AL Wu}", key).split("|")
    assert capitals == small.upper() == joined.split()[0] == "".join(word[0] for word in name.split()) != "AL"


def test_short_surnames_are_not_initials(rewrite):
    assert all(len(word) > 2 for word in re.findall(r"\w+", rewrite("{PATIENT XIE, Li} {DOCTOR NG} {DOCTOR Vu}")))


@few
@given(keys)
def test_gender_is_kept_where_the_name_shows_it(rewrite, key):
    woman, man, unknown = rewrite("{PATIENT Maria} {PATIENT Ernesto} {PATIENT Nizhoni}", key).split()
    assert woman in word_list("fake_female")
    assert man in word_list("fake_male")
    assert unknown in word_list("fake_neutral")


def test_a_fake_is_never_another_real_name_in_the_note(rewrite):
    fake = rewrite("{PATIENT Maria}")
    assert fake not in rewrite(f"{{PATIENT Maria}} {{DOCTOR {fake}}}").split()


def test_names_depend_on_patient_and_key(rewrite):
    note = "{PATIENT Maria Tsoukalas}"
    assert len({rewrite(note), rewrite(note, patient_id="p8"), rewrite(note, b"other")}) == 3


def test_surrogates_are_pinned(rewrite):
    """Editing a list or a draw would rename the people in a site's follow-up data."""
    note = (
        "{PATIENT Jane Smith}, {MEDICALRECORD 4410273}, {STREET 7 Wandoo Rise}, {CITY Sarina}, {HOSPITAL Mater Clinic}"
    )
    assert rewrite(note) == "Natalie Haney, 9360011, 1 Howell Parade, Logan City, Ashgate Clinic"


@few
@given(keys)
def test_numbers_keep_their_shape_and_agree_across_layouts(rewrite, key):
    assert re.fullmatch(r"[1-9]\d[A-Z]\d{4}-[a-z]\.", rewrite("{IDNUM 19K4482-r}.", key))
    spaced, joined = rewrite("{PHONE (02) 5550 6681}|{FAX 0255506681}", key).split("|")
    assert re.fullmatch(r"\(0\d\) \d{4} \d{4}", spaced)
    assert fold(spaced) == joined != "0255506681"


def test_places_suit_the_locale(rewrite):
    short, full = rewrite("{STATE NSW}|{STATE New South Wales}").split("|")
    assert short in {"ACT", "NT", "QLD", "SA", "TAS", "VIC", "WA"}
    assert full[0] == short[0]
    assert rewrite("{STATE Wales}", locale="en_GB") in {"England", "Scotland", "Northern Ireland"}
    assert re.fullmatch(r"[A-Z]+ HOSPITAL", rewrite("{HOSPITAL NAMOI VALLEY BASE HOSPITAL}"))
    assert re.fullmatch(r"Ward \d[A-Z]", rewrite("{DEPARTMENT Ward 7B}"))


def test_addresses_on_the_network_are_reserved_ones(rewrite):
    email, url, ip = rewrite("{EMAIL jo@clinic.nhs.uk} {URL https://clinic.org/r/8k2} {IPADDR 10.4.1.20}").split()
    assert email.endswith("@example.org")
    assert url.startswith("https://example.org/")
    assert ip.startswith(("192.0.2.", "198.51.100.", "203.0.113."))


@pytest.mark.parametrize("label", sorted(set(LABELS) - TEMPORAL - {"AGE"}))
@settings(max_examples=12)
@given(
    keys, st.text("aJk Z07-.'é\u0301\udc9d李²ß\n", min_size=1, max_size=6) | st.sampled_from(["7", "Dr", "Ward", "WA"])
)
def test_no_surrogate_equals_its_original(rewrite, label, key, text):
    assert fold(rewrite(f"{{{label} {text}}}", key)) != fold(text)

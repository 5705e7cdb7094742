from random import Random

import pytest

from llmdeid.synth.grammar import Grammar, Piece, parse, plain
from llmdeid.synth.noise import glue, roughen


def expand(source, seed=0, **rules):
    grammar = Grammar("US", Random(seed))
    grammar.rules = {name: [parse(text)] for name, text in {"top": source, **rules}.items()}
    return grammar.expand("top")


def test_nested_choices_reach_every_option():
    assert {plain(expand("{a|b{c|}}|d", seed)) for seed in range(40)} == {"a|d", "bc|d", "b|d"}


def test_the_outer_label_wins_and_values_are_kept():
    assert expand("[HOSPITAL $town Base] [SET=R2 twice] [sic]", town="[CITY Orange]") == [
        Piece("Orange Base", "HOSPITAL"),
        Piece(" "),
        Piece("twice", "SET", "R2"),
        Piece(" [sic]"),
    ]


def test_styles_articles_and_doubled_punctuation():
    text = plain(expand("$A $job, $a $name~u $name~h$aside.", job="actor", name="Zoë O'Neil", aside=", too,"))
    assert text == "An actor, a ZOË O'NEIL zoeoneil, too."


def test_an_unclosed_brace_is_refused():
    with pytest.raises(ValueError, match="Unclosed"):
        parse("{a|b")


def test_noise_changes_only_the_case_and_spacing_of_labelled_text():
    pieces = [
        Piece("Patient reviewed this morning by\n"),
        Piece("Wilhelmina Strauß", "DOCTOR"),
        Piece(", stable.\n"),
    ] * 6
    results = [roughen(pieces, Random(seed))[0] for seed in range(200)]
    assert len({plain(result) for result in results}) > 30
    for result in results:
        assert [piece.text.casefold().split() for piece in result if piece.label] == [["wilhelmina", "strauss"]] * 6


def test_glue_joins_only_where_the_joint_still_shows():
    pieces = [Piece("Seen by\n"), Piece("ANN LEE", "DOCTOR"), Piece("\nFRCPA")]
    texts = {plain(glue(pieces, Random(seed))) for seed in range(30)}
    assert "Seen byANN LEE  FRCPA" in texts
    assert not any("LEEFRCPA" in text for text in texts)

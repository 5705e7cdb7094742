"""`llmdeid synth`: write invented, labelled notes."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def command(
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write the notes; - for standard output.")],
    count: Annotated[int, typer.Option(min=1, help="How many notes to write.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed and options give the same notes.")] = 0,
    locale: Annotated[
        list[str] | None, typer.Option(help="en_US, en_GB or en_AU; may be repeated. All three by default.")
    ] = None,
    split: Annotated[str, typer.Option(help="train or test. The two draw on separate names.")] = "train",
    carrier: Annotated[
        list[Path] | None, typer.Option(help="Real clinical text to weave identifiers into; may be repeated.")
    ] = None,
) -> None:
    """Write invented US, UK and Australian notes, with their labels, for training and testing."""
    from llmdeid import corpus, synth

    sentences = None
    if carrier:
        sentences = synth.Carrier((document.text for document in corpus.read(path)) for path in carrier)
        print(
            f"Carrier: kept {sentences.kept:,} sentences, skipped {sentences.skipped:,} that may hold identifiers.",
            file=sys.stderr,
        )
    corpus.write(synth.generate(count, seed, locales=locale or synth.LOCALES, split=split, carrier=sentences), output)
    print(f"Wrote {count:,} notes.", file=sys.stderr)

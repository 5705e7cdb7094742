"""What a run tells its user when it ends."""

from collections.abc import Iterable, Iterator, Mapping

from llmdeid.batch.manifest import Manifest
from llmdeid.batch.tally import Tally
from llmdeid.surrogates import Rewriter

_LISTED = 20


def of_run(verb: str, tally: Tally) -> Iterator[str]:
    resumed = f" Taken from the earlier run: {tally.resumed:,}." if tally.resumed else ""
    done = "annotated" if verb == "annotate" else "de-identified"
    yield f"Documents {done}: {tally.done:,}. Set aside: {len(tally.set_aside):,}.{resumed}"
    yield f"Spans: {tally.labels.total():,}" + (f" ({_counted(tally.labels)})." if tally.labels else ".")
    if counts := +tally.counts:
        yield f"Counts: {_counted(counts)}."
    if ambiguous := tally.counts["ambiguous_dates"]:
        effect = "have no value" if verb == "annotate" else "can't be shifted"
        yield (
            f"Warning: dates that could be day-first or month-first {effect} ({ambiguous:,} of them). "
            "Give --locale, such as en_US, en_AU or en_GB."
        )
    if not tally.done and not tally.set_aside:
        yield "Warning: the input holds no documents."


def of_release(tally: Tally, rewriter: Rewriter, keep_fields: Iterable[str]) -> Iterator[str]:
    if tally.dropped_fields:
        yield f"Fields dropped, as they may hold identifiers: {_named(tally.dropped_fields)}. --keep-field keeps one."
    if tally.kept_fields:
        yield f"Fields kept unchanged and unchecked: {_named(tally.kept_fields)}."
    present = {"id", "text", *(name.casefold() for name in tally.kept_fields)}
    if absent := [name for name in keep_fields if name.casefold() not in present]:
        yield f"Warning: --keep-field found no field named {_named(absent)}. The patient's column is patient_id."
    if tally.ids_replaced:
        yield f"Ids replaced: {tally.ids_replaced:,}. --id-map writes the mapping."
    if kept := tally.done - tally.ids_replaced:
        yield f"Warning: ids or file names were kept ({kept:,}). They are often record numbers; see --pseudonymize-ids."
    if tally.without_patient and rewriter.shifts_dates:
        yield (
            f"Notes without a patient_id: {tally.without_patient:,}. Each is its own patient, so its timeline doesn't "
            "line up with other notes. See --patient-column and --patient-pattern."
        )
    if rewriter.key.is_random:
        yield "A random key served for this run, so no other run will line up with it. Give --key-file to keep one."


def of_drift(manifest: Manifest, earlier: Manifest) -> Iterator[str]:
    drifted = list(manifest.drift(earlier))
    for label, then, now in drifted:
        yield f"Warning: {label} drifted from {then:.1f} to {now:.1f} spans per 100,000 characters. Review a sample."
    if not drifted:
        yield "Label rates agree with the baseline."


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items(), key=lambda item: (-item[1], item)))


def _named(names: Iterable[str]) -> str:
    shown = [name if name.isprintable() else ascii(name) for name in sorted(names)]
    return ", ".join(shown[:_LISTED]) + (f" and {len(shown) - _LISTED:,} more" if len(shown) > _LISTED else "")

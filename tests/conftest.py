import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import llmdeid
from llmdeid.cli import main
from tests import invented

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LLMDEID_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def hybrid():
    """The default pipeline, in tag mode."""
    return llmdeid.Pipeline.load(mode="tag")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs `llmdeid ARGS` in this process, and returns its exit `code`, `out` and `err`."""

    def run(*args):
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            patch.setattr(sys, "argv", ["llmdeid", *map(str, args)])
            with pytest.raises(SystemExit) as stop:
                main()
        return SimpleNamespace(code=stop.value.code or 0, out=out.buffer.getvalue().decode(), err=err.getvalue())

    return run


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "labelled.jsonl"
    llmdeid.write(invented.notes(100), path)
    return path


@pytest.fixture(scope="session")
def tiny_settings(labelled):
    """The `--set` options of a short run of pythia-14m."""

    def settings(output, steps, *more):
        fixed = ["model.name=EleutherAI/pythia-14m", "trainer.logging_steps=2", "trainer.eval_strategy=no"]
        sized = [f"trainer.max_steps={steps}", "trainer.per_device_train_batch_size=8", "augment.rare_labels=0"]
        chosen = [f"data.train={labelled}", f"output={output}", *fixed, *sized, *more]
        return [part for setting in chosen for part in ("--set", setting)]

    return settings


@pytest.fixture(scope="session")
def tuned(cli, tiny_settings, tmp_path_factory):
    """The folder of a LoRA adapter that has learnt the invented notes."""
    folder = tmp_path_factory.mktemp("tuned") / "model"
    result = cli("train", "pythia/lora", *tiny_settings(folder, 120))
    assert result.code == 0, result.err
    return folder

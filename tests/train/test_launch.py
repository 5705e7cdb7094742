"""Runs in processes of their own: on several ranks, and stopped by signals."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from llmdeid.train.checkpoints import RunStamp
from tests.conftest import ROOT
from tests.train.test_train import assert_learns_and_annotates, manifest_of, train

slow = pytest.mark.skipif(not os.environ.get("LLMDEID_TEST_ALL_LAUNCHERS"), reason="needs LLMDEID_TEST_ALL_LAUNCHERS")
STAMPED_BY_VERSION_1 = "d813891e849ccd9c40bb2b6c8ae9fd5d27f8589708fee3c5d2c8fb78413bf265"


def launcher(config):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = ["--main_process_ip", "127.0.0.1", "--main_process_port", str(free.getsockname()[1])]
    launch = [sys.executable, "-m", "accelerate.commands.accelerate_cli", "launch", *address]
    return [*launch, "--config_file", ROOT / f"recipes/accelerate/{config}.yaml", "-m", "llmdeid.train"]


def stop(command, folder, how):
    """Signal a run once it has a third checkpoint, and return its exit status."""
    with subprocess.Popen(command) as process:
        while not (folder / "checkpoints/checkpoint-12").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(how)
    return process.returncode


@pytest.mark.parametrize(
    ("config", "recipe"),
    [
        ("zero2", "lora"),
        ("zero3", "lora"),
        ("zero3", "qlora"),
        pytest.param("zero3", "full", marks=slow),
        pytest.param("single", "lora", marks=slow),
        pytest.param("ddp", "lora", marks=slow),
        pytest.param("ddp", "best", marks=slow),
        pytest.param("zero3-offload", "full", marks=slow),
    ],
)
def test_accelerate_launch(tiny_settings, tmp_path, config, recipe):
    settings = tiny_settings(tmp_path, 12, "data.validation_share=0.03")
    subprocess.run([*launcher(config), f"pythia/{recipe}", *settings], check=True, timeout=900)
    training = manifest_of(tmp_path)["training"]
    assert training["processes"] == (1 if config == "single" else 2)
    assert training["validation"]["loss"] < training["losses"][0]
    assert_learns_and_annotates(tmp_path)


@pytest.fixture(scope="module")
def stoppable(tiny_settings):
    options = ["trainer.save_steps=4", "data.validation_share=0", "trainer.enable_jit_checkpoint=true"]
    return lambda folder, *more: tiny_settings(folder, 36, *options, *more)


@pytest.fixture(scope="module")
def unbroken(cli, stoppable, tmp_path_factory):
    train(cli, "pythia/lora", stoppable(folder := tmp_path_factory.mktemp("unbroken")))
    return manifest_of(folder)["training"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_run_fails_and_resumes_to_the_same_model(cli, stoppable, unbroken, tmp_path, how):
    status = stop([sys.executable, "-m", "llmdeid", "train", "pythia/lora", *stoppable(tmp_path)], tmp_path, how)
    assert status == (2 if how == signal.SIGTERM else -how)
    assert not (tmp_path / "llmdeid.json").exists()
    assert "other settings" in cli("train", "pythia/lora", *stoppable(tmp_path, "lora.r=4")).err
    assert "Resuming from" in train(cli, "pythia/lora", stoppable(tmp_path)).err
    resumed = manifest_of(tmp_path)["training"]
    assert resumed["steps"] == 36
    assert resumed["losses"][-8:] == pytest.approx(unbroken["losses"][-8:], abs=0.02)


@slow
@pytest.mark.parametrize("config", ["ddp", "zero3"])
def test_every_rank_stops_with_a_pre_empted_launcher(stoppable, tmp_path, config):
    assert stop([*launcher(config), "pythia/lora", *stoppable(tmp_path)], tmp_path, signal.SIGTERM)
    assert not (tmp_path / "llmdeid.json").exists()
    subprocess.run([*launcher(config), "pythia/lora", *stoppable(tmp_path)], check=True, timeout=900)
    assert manifest_of(tmp_path)["training"]["steps"] == 36


def test_a_version_1_checkpoint_resumes_with_its_abbreviated_labels(cli, tiny_settings, tmp_path):
    released = ["data.max_alike=null", "trainer.optim=null", "trainer.num_train_epochs=7"]
    settings = tiny_settings(tmp_path, 2, *released, "data.validation_share=0", "keep_checkpoints=true")
    train(cli, "pythia/lora", settings)
    (tmp_path / "llmdeid.json").unlink()
    stamp = {"version": 1, "recipe": STAMPED_BY_VERSION_1, "data": RunStamp.load(tmp_path).data}
    (tmp_path / "checkpoints/run.json").write_text(json.dumps(stamp))
    assert "Resuming from" in train(cli, "pythia/lora", settings).err
    assert manifest_of(tmp_path)["labels"]["DOCTOR"] == "doctor"

import pytest
import transformers

import llmdeid
from llmdeid import LlmdeidError
from llmdeid.train import loader
from tests import invented
from tests.train.test_train import manifest_of

SETTINGS = ["model.name=EleutherAI/pythia-14m", "trainer.logging_steps=1", "trainer.per_device_train_batch_size=8"]
SETTINGS += ["first.trainer.max_steps=14", "trainer.max_steps=3", "augment.rare_labels=0"]


class Interruption(transformers.TrainerCallback):
    def on_train_begin(self, args, state, control, **_):
        if state.max_steps == 3:
            raise KeyboardInterrupt


@pytest.mark.parametrize("method", ["lora", "full"])
def test_the_second_stage_goes_on_from_the_first_which_is_not_run_twice(tmp_path, capsys, method):
    def run(*more, **options):
        settings = [*SETTINGS, f"method={method}", *["trainer.learning_rate=6e-5"] * (method == "full"), *more]
        llmdeid.finetune(invented.notes(30), tmp_path, "pythia/best", overrides=settings, **options)

    with pytest.raises(KeyboardInterrupt):
        run(callbacks=[Interruption()])
    first = manifest_of(tmp_path / "checkpoints/first-stage")["training"]
    with pytest.raises(LlmdeidError, match="other settings"):
        run("first.augment.swap=0.1")
    capsys.readouterr()
    run()
    assert "first of two" not in capsys.readouterr().err
    whole = manifest_of(tmp_path)
    assert (first["steps"], whole["training"]["steps"]) == (14, 3)
    assert whole["training"]["losses"][0] < 0.8 * first["losses"][0]
    assert whole["base"]["name"] == "EleutherAI/pythia-14m"
    assert not (tmp_path / "checkpoints").exists()


def test_a_first_stage_takes_what_it_does_not_set_from_its_recipe():
    first = loader.load("pythia/best", ["lora.r=8", "augment.noise=0.2", "augment.scatter=0.9"]).first_stage()
    assert (first.lora.r, first.augment.noise, first.augment.scatter, first.first) == (8, 0.2, 0, None)


def test_adapting_a_model_leaves_the_first_stage_out(tuned):
    assert loader.load("pythia/best", [f"model.start_from={tuned}"], measure=True).first_stage() is None

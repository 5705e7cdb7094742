import pytest
import torch
import transformers

from llmdeid import LlmdeidError
from llmdeid.models import hub
from llmdeid.train import check, loader
from llmdeid.train.arguments import arguments

SIZES = ["14m", "31m", "70m", "160m", "410m", "1b", "1.4b", "2.8b", "6.9b", "12b"]


@pytest.mark.parametrize("name", [name for name in loader.bundled() if not name.startswith("baselines/")])
def test_every_recipe_builds_training_arguments_at_every_size(name, tmp_path):
    if name.startswith("pythia/"):
        recipes = [loader.load(name, [f"model.name=EleutherAI/pythia-{size}"]) for size in SIZES]
        rates = [each.trainer["learning_rate"] for each in recipes]
        assert rates == sorted(rates, reverse=True)
        assert rates[0] > rates[-1]
    else:
        recipes = [loader.load(name)]
    assert all(isinstance(arguments(each, tmp_path), transformers.TrainingArguments) for each in recipes)


def test_set_outranks_a_recipe_which_outranks_its_parent(tmp_path):
    path = tmp_path / "site.yaml"
    path.write_text("extends: pythia/lora\nmodel: {name: EleutherAI/pythia-160m}\ntrainer: {learning_rate: 1e-5}\n")
    assert loader.load(path).trainer["learning_rate"] == 1e-5
    assert loader.load(path, ["trainer.learning_rate=2e-5"]).trainer["learning_rate"] == 2e-5
    assert loader.load(path).data.empty_share == loader.load("pythia/lora").data.empty_share


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lora: {rank: 4}", "unknown key 'lora.rank'"),
        ("method: lora\nmethod: full", "line 2: a key is given twice"),
        ("extends: site.yaml", "leads back"),
        ("data: {label_map: {FECHAS: DAY}}", "DAY is not a default label"),
        ("data: {unlabelled: notes}", "goes with model.start_from"),
        ("data: {train: {a.jsonl: 0}}", "greater than 0"),
        ("{system: crf, data: {train: {a.jsonl: 2}}}", "no use for weights"),
        ("patience: 2", "set trainer.eval_strategy"),
        ("first: {augment: {swap: 2}}", "first: augment.swap"),
        ("first: {trainer: {max_step: 2}}", "Did you mean max_steps"),
        ("first: {data: {window: 1}}", "first.data.window"),
        ("{first: {}, chain: 2}", "set first=null"),
        ("version: 2", "upgrade llmdeid"),
    ],
)
def test_a_bad_recipe_names_its_fault(tmp_path, text, message):
    (tmp_path / "site.yaml").write_text(text)
    with pytest.raises(LlmdeidError, match=message):
        check(tmp_path / "site.yaml")


def test_settings_follow_the_size_of_the_real_base(tuned, tmp_path):
    def rate(recipe, setting):
        return loader.load(recipe, [setting], measure=True).trainer["learning_rate"]

    afresh = rate("pythia/full", "model.name=EleutherAI/pythia-14m")
    assert rate("pythia/full", f"model.start_from={tuned}") == pytest.approx(afresh / 10)
    shape = {"hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32}
    transformers.LlamaConfig(**shape).save_pretrained(tmp_path)
    assert rate("pythia/lora", f"model.name={tmp_path}") == rate("pythia/lora", "model.name=EleutherAI/pythia-6.9b")
    assert rate("pythia/lora", f"model.name={hub.fetch('EleutherAI/pythia-14m')}") == 1e-3


def test_starting_from_a_marker_runs_its_recipe_with_the_users_own_settings(tmp_path):
    own = "extends: pythia/lora\nmodel: {start_from: bundled}\nlora: {r: 8}\n"
    own += "data: {max_chars: 99}\ntrainer: {max_steps: 5}"
    (tmp_path / "own.yaml").write_text(own)
    ours = loader.load(tmp_path / "own.yaml", ["data.replay_ratio=1"], measure=True)
    stock = loader.load("marker", ["model.start_from=bundled", "trainer.max_steps=5", "data.replay_ratio=1"])
    assert ours == stock
    assert stock.trainer["learning_rate"] < loader.load("marker").trainer["learning_rate"]


def test_the_second_english_stage_is_not_taken_for_adapting(tuned):
    first, second = (loader.load("english-polish", more, measure=True) for more in ([], [f"model.start_from={tuned}"]))
    assert (first.data, first.augment, first.trainer) == (second.data, second.augment, second.trainer)


def test_emulated_bf16_is_not_used(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr("llmdeid.train.arguments.OneDeviceArguments", lambda **given: type("Given", (), given))
        patch.setattr(torch.cuda, "is_available", lambda: True)
        recipe = loader.load("pythia/lora", ["trainer.bf16=true"])
        for is_real in (True, False):
            patch.setattr(
                torch.cuda,
                "is_bf16_supported",
                lambda including_emulation=True, real=is_real: including_emulation or real,
            )
            assert arguments(recipe, tmp_path).bf16 == is_real


def test_recipes_lists_prints_and_validates(cli):
    assert "pythia/qlora" in cli("recipes").out
    assert "method: full" in cli("recipes", "pythia/full").out
    assert cli("recipes", "--validate").code == 0
    misspelt = cli("recipes", "pythia/lora", "--validate", "--set", "trainer.max_step=2")
    assert (misspelt.code, "Did you mean max_steps?" in misspelt.err) == (2, True)

import pytest
import transformers

from llmdeid import LlmdeidError
from llmdeid.train import recipe
from llmdeid.train.recipe import Recipe
from llmdeid.train.trainer import arguments

SIZES = ["14m", "31m", "70m", "160m", "410m", "1b", "1.4b", "2.8b", "6.9b", "12b"]


@pytest.mark.parametrize("name", [name for name in recipe.bundled() if not name.startswith("baselines/")])
def test_every_recipe_builds_training_arguments_at_every_size(name, tmp_path):
    if name.startswith("pythia/"):
        recipes = [Recipe.load(name, [f"model.name=EleutherAI/pythia-{size}"]) for size in SIZES]
        rates = [each.trainer["learning_rate"] for each in recipes]
        assert rates == sorted(rates, reverse=True)
        assert rates[0] > rates[-1]
    else:
        recipes = [Recipe.load(name)]
    assert all(isinstance(arguments(each, tmp_path), transformers.TrainingArguments) for each in recipes)


def test_set_outranks_a_recipe_which_outranks_its_parent(tmp_path):
    path = tmp_path / "site.yaml"
    path.write_text("extends: pythia/lora\nmodel: {name: EleutherAI/pythia-160m}\ntrainer: {learning_rate: 1e-5}\n")
    assert Recipe.load(path).trainer["learning_rate"] == 1e-5
    assert Recipe.load(path, ["trainer.learning_rate=2e-5"]).trainer["learning_rate"] == 2e-5
    assert Recipe.load(path).data.empty_share == Recipe.load("pythia/lora").data.empty_share


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lora: {rank: 4}", "unknown key 'lora.rank'"),
        ("method: lora\nmethod: full", "line 2: a key is given twice"),
        ("extends: site.yaml", "leads back"),
        ("data: {label_map: {FECHAS: DAY}}", "DAY is not a default label"),
        ("version: 2", "upgrade llmdeid"),
    ],
)
def test_a_bad_recipe_names_its_fault(tmp_path, text, message):
    (tmp_path / "site.yaml").write_text(text)
    with pytest.raises(LlmdeidError, match=message):
        Recipe.load(tmp_path / "site.yaml")


def test_recipes_lists_prints_and_validates(cli):
    assert "pythia/qlora" in cli("recipes").out
    assert "method: full" in cli("recipes", "pythia/full").out
    assert cli("recipes", "--validate").code == 0
    misspelt = cli("recipes", "pythia/lora", "--validate", "--set", "trainer.max_step=2")
    assert (misspelt.code, "Did you mean max_steps?" in misspelt.err) == (2, True)

"""Gets a pretrained model's files. What is on disk is used without asking the network."""

import os
from pathlib import Path

from llmdeid.errors import LlmdeidError

_FILES = ["*.json", "*.safetensors", "*.model", "*.txt", "*.jinja"]


def fetch(name: str, revision: str | None = None, remedy: str = "") -> Path:
    """The folder that holds `name`, a path or a Hugging Face name, downloaded if need be."""
    if Path(name).is_dir():
        return Path(name)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    def snapshot(revision: str | None, offline: bool, files: list[str] = _FILES) -> Path:
        return Path(snapshot_download(name, revision=revision, allow_patterns=files, local_files_only=offline))

    try:
        if _is_whole(folder := snapshot(revision, offline=True)):
            return folder
    except (OSError, ValueError):
        pass
    try:
        # Some mirrors serve only the main branch, and that is nearly always the pinned revision.
        is_main = revision is None or snapshot(None, offline=False, files=["config.json"]).name == revision
        wanted = None if is_main else revision
        folder = snapshot(wanted, offline=False)
        if not any(folder.glob("*.safetensors")):
            folder = snapshot(wanted, offline=False, files=[*_FILES, "pytorch_model*.bin"])
        if _is_whole(folder):
            return folder
        cause = "its files are incomplete"
    except Exception as error:  # The hub's client lets the errors of its HTTP library through.
        cause = type(error).__name__
    raise LlmdeidError(
        f"The model '{name}' is not on this machine and could not be downloaded ({cause}). "
        f"Check the name, or copy it here as docs/models.md describes. {remedy}".strip()
    )


def _is_whole(folder: Path) -> bool:
    has_weights = any(folder.glob("*.safetensors")) or any(folder.glob("pytorch_model*.bin"))
    return has_weights and (folder / "config.json").is_file() and any(folder.glob("tokenizer*"))

"""Generation by vLLM in this process."""

import multiprocessing.util
import os
from collections.abc import Sequence
from pathlib import Path

from llmdeid.errors import require
from llmdeid.models.generative.backends import Reply, Request
from llmdeid.models.generative.prompt import Dialect
from llmdeid.models.settings import BackendSettings


class VllmBackend:
    def __init__(self, folder: Path, settings: BackendSettings, dialect: Dialect, context: int) -> None:
        # vLLM logs to standard output, where results may be going.
        os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
        os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
        os.environ.setdefault("VLLM_HOST_IP", "127.0.0.1")
        self._vllm = require("vllm", "vllm")
        import torch

        from llmdeid.models import weights

        on_gpu = torch.cuda.is_available()
        dtype = str(weights.precision(folder, on_gpu, settings.dtype)).removeprefix("torch.")
        options = {"dtype": dtype, "max_model_len": context, "enforce_eager": not on_gpu, **settings.options}
        self.context = context
        self._dialect = dialect
        self._engine = self._vllm.LLM(str(folder), **options)
        # At exit, Python would wait for ever for the engine's process, as vLLM may stop it only after that wait.
        multiprocessing.util.Finalize(self, self._engine.llm_engine.engine_core.shutdown, exitpriority=0)

    def complete(self, requests: Sequence[Request]) -> list[Reply]:
        if not requests:
            return []
        dialect = self._dialect
        prompts = [{"prompt_token_ids": dialect.encode_prompt(request.prompt)} for request in requests]
        stops = {"stop_token_ids": dialect.stop_ids, "stop": dialect.stop_text}
        sampling = [self._vllm.SamplingParams(temperature=0, max_tokens=r.max_tokens, **stops) for r in requests]
        answers = (result.outputs[0] for result in self._engine.generate(prompts, sampling, use_tqdm=False))
        return [Reply(answer.text, finished=answer.finish_reason == "stop") for answer in answers]

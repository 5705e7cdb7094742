"""The service's routes. No error or log line quotes a request."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.security import HTTPBearer

from llmdeid import __version__, corpus
from llmdeid.config import read_yaml
from llmdeid.document import Document
from llmdeid.errors import BadRecord, LlmdeidError
from llmdeid.pipeline import Pipeline
from llmdeid.resources import folder
from llmdeid.service.batcher import Batcher
from llmdeid.service.gate import Gate

_log = logging.getLogger("llmdeid")
_UPLOAD_SECONDS = 60


def create_app(pipeline: Pipeline, gate: Gate) -> FastAPI:
    batcher = Batcher(pipeline)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(batcher.run())
        yield
        task.cancel()

    async def answer(request: Request, finish: Callable[[Document], dict[str, Any]]) -> Response:
        gate.authorize(request)
        with gate:
            try:
                body = _parse(await asyncio.wait_for(gate.read(request), _UPLOAD_SECONDS))
                records = body if isinstance(body, list) else [body]
                outcomes = await batcher.examine([_document(record, n) for n, record in enumerate(records, 1)])
                for number, outcome in enumerate(outcomes, 1):
                    if outcome.problem:
                        status = 502 if outcome.counts["sentences_unanswered"] else 422
                        raise HTTPException(status, f"document {number}: {outcome.problem}")
                results = await asyncio.to_thread(lambda: [finish(outcome.document) for outcome in outcomes])
            except HTTPException:
                raise
            except TimeoutError:
                raise HTTPException(408, f"The body did not arrive within {_UPLOAD_SECONDS} seconds.") from None
            except LlmdeidError as error:
                raise HTTPException(422 if isinstance(error, BadRecord) else 502, str(error)) from None
            except Exception as error:
                _log.error("A request failed with %s.", type(error).__name__)
                raise HTTPException(500, f"Unexpected {type(error).__name__}.") from None
        # ASCII JSON carries lone surrogates, which UTF-8 can't.
        content = json.dumps(results if isinstance(body, list) else results[0])
        return Response(content, media_type="application/json", headers={"Cache-Control": "no-store"})

    # The interactive pages are off, since they load scripts from the internet.
    app = FastAPI(title="llmdeid", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    described = read_yaml(folder("service") / "openapi.yaml")
    security = [Depends(HTTPBearer(auto_error=False))] if gate.api_key else []

    @app.post("/annotate", dependencies=security, openapi_extra=described["annotate"])
    async def annotate(request: Request) -> Response:
        """Return a document, or a list of them, with its spans."""
        return await answer(request, lambda document: corpus.to_record(document, annotated=True))

    @app.post("/deidentify", dependencies=security, openapi_extra=described["deidentify"])
    async def deidentify(request: Request) -> Response:
        """Return a document, or a list of them, as it can be released. If one can't be, none is returned."""
        return await answer(request, lambda document: corpus.to_record(pipeline.rewrite(document)))

    @app.get("/health")
    async def health() -> dict[str, str | int]:
        """Answers once the pipeline is loaded. Needs no key."""
        return {"status": "ok", "version": __version__, "queue": gate.inside}

    return app


def _parse(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise HTTPException(400, "The body is not valid JSON.") from None


def _document(record: Any, number: int) -> Document:
    if not isinstance(record, dict):
        raise BadRecord(f"document {number}", 'expected an object, such as {"text": "..."}.')
    return corpus.from_record({**record, "spans": None}, f"document {number}", str(number))

"""SmolLM2 behind a real llama.cpp server, on 127.0.0.1."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest


@contextmanager
def llama_server(*more):
    if not (folder := os.environ.get("WORKBENCH_TEST_LLAMA")):
        pytest.skip("WORKBENCH_TEST_LLAMA does not name a folder made by .ci/language-models")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 2048 --threads 1 --alias smol".split()
    program = [Path(folder, "llama/bin/llama-server"), "--model", Path(folder, "smollm2-135M.gguf")]
    server = subprocess.Popen(
        [*program, *options, *more], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    address = f"http://127.0.0.1:{port}"
    try:
        with httpx.Client(transport=httpx.HTTPTransport(retries=8)) as client:
            while client.get(f"{address}/health").status_code != 200:
                time.sleep(0.2)
        yield address
    finally:
        server.kill()
        server.wait()

"""Against the real server. WORKBENCH_TEST_MLFLOW names the `mlflow` program of another environment."""

import os
import socket
import subprocess
import time
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import psutil
import pytest

from plugins.models import messages
from tests.messages import refused, the
from workbench.sdk import ModelError, check_model

TRAIN = """
import mlflow.sklearn, pandas
from mlflow.models import infer_signature
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

cases = pandas.read_csv("cases.csv")
outcomes = cases.pop("outcome")
encode = make_column_transformer((OneHotEncoder(), ["job"]), remainder="passthrough")
model = make_pipeline(encode, LogisticRegression(max_iter=1000)).fit(cases, outcomes)
pandas.DataFrame(model.predict_proba(cases)).to_csv("expected.csv", index=False)
mlflow.sklearn.save_model(
    model, "model", signature=infer_signature(cases), pip_requirements=[],
    pyfunc_predict_fn="predict_proba", serialization_format="cloudpickle",
)
"""


@pytest.fixture
def address(tmp_path, loans):
    if not os.environ.get("WORKBENCH_TEST_MLFLOW"):
        pytest.skip("WORKBENCH_TEST_MLFLOW does not name an mlflow program")
    program = Path(os.environ["WORKBENCH_TEST_MLFLOW"])
    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
    env = os.environ | quiet | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    loans[0].assign(outcome=loans[1]["binary"]).to_csv(tmp_path / "cases.csv", index=False)
    subprocess.run([program.with_name("python"), "-c", TRAIN], cwd=tmp_path, env=env, check=True)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    serve = ["models", "serve", "-m", "model", "--env-manager", "local", "-h", "127.0.0.1", "-p", str(port)]
    server = psutil.Popen([program, *serve], cwd=tmp_path, env=env)
    try:
        wait_for(f"http://127.0.0.1:{port}/ping", server)
        yield f"http://127.0.0.1:{port}"
    finally:
        if server.poll() is None:
            for process in [server, *server.children(recursive=True)]:
                process.kill()
            server.wait()


def wait_for(address, server):
    for _ in range(1800):
        assert server.poll() is None, "MLflow stopped"
        try:
            httpx.get(address, trust_env=False)
            return
        except httpx.TransportError:
            time.sleep(0.1)
    pytest.fail("MLflow did not start")


@pytest.mark.slow
def test_a_served_model_gives_its_own_answers_and_its_refusals_are_readable(tmp_path, load, loans, address):
    cases = loans[0]
    model = load(address, classes="no, yes")
    check_model(model, cases)
    expected = pd.read_csv(tmp_path / "expected.csv").to_numpy()
    assert model.predict(cases).probabilities == pytest.approx(expected)
    assert load(address, layout="dataframe_records").predict(cases).probabilities == pytest.approx(expected)
    with refused(messages.server_refuses_all) as raised:
        model.predict(cases.drop(columns="income"))
    assert "Model is missing inputs ['income']" in the([raised.value], messages.cases_refused)["said"]
    for faulty, says in [
        (cases.assign(job="pilot"), "unknown categories"),
        (cases.assign(income=np.nan), "NaN"),
    ]:
        with pytest.raises(Exception, match=says) as caught:
            model.predict(faulty)
        assert not isinstance(caught.value, ModelError)

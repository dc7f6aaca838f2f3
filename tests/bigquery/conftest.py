import os
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

PROJECT = "test-project"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def bucket_root(tmp_path_factory):
    """The emulator reads gs://BUCKET/NAME from BUCKET/NAME in this folder."""
    return tmp_path_factory.mktemp("buckets")


@pytest.fixture(scope="session")
def emulator(bucket_root):
    port = free_port()
    ports = [f"--rest-port={port}", f"--grpc-port={free_port()}"]
    launcher = [sys.executable, Path(__file__).with_name("emulator.py")]
    server = subprocess.Popen(
        [*launcher, "start", "--ephemeral", "--log-level=warning", *ports],
        env=os.environ | {"BQEMU_GCS_LOCAL_ROOT": str(bucket_root)},
    )
    try:
        deadline = time.monotonic() + 180
        while not is_listening(port):
            assert server.poll() is None, "the BigQuery emulator ended"
            assert time.monotonic() < deadline, "the BigQuery emulator didn't start"
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def bigquery(emulator, monkeypatch):
    """Google's client, for the emulator. The code under test is pointed at it too."""
    from google.auth.credentials import AnonymousCredentials
    from google.cloud.bigquery import Client

    monkeypatch.setenv("BIGQUERY_EMULATOR_HOST", emulator)
    return Client(PROJECT, AnonymousCredentials())


@pytest.fixture
def table(bigquery):
    """The name of a table that doesn't exist yet, in a dataset that does."""
    dataset = bigquery.create_dataset(f"news_{uuid.uuid4().hex[:8]}")
    return f"{PROJECT}.{dataset.dataset_id}.results"


@pytest.fixture
def select(bigquery, table):
    def select(columns="*", suffix=""):
        found = bigquery.query(f"SELECT {columns} FROM `{table}{suffix}` ORDER BY place").result()
        return [dict(row) for row in found]

    return select

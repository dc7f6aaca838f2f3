"""Feeds pairs through Kafka and Flink, kills the task manager half-way, and counts the ids.

Starts its own cluster and broker on loopback. Exits 1 if an id is missing.
Other flags, such as --checkpointing_interval, go to `paryay label`.
"""

import argparse
import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import fastavro
from confluent_kafka import Producer
from local_cluster import Flink, flink_cluster, kafka_broker

TOPIC = "pairs"
EXAMPLES = Path(__file__).parents[1] / "examples" / "pairs.jsonl"
PATIENCE_SECONDS = 420


class Drill:
    def __init__(self, flink: Flink, producer: Producer, output: Path) -> None:
        self.flink = flink
        self.output = output
        self.producer = producer
        self.examples = itertools.cycle(map(json.loads, EXAMPLES.read_bytes().splitlines()))
        self.sent = 0

    def send_up_to(self, count: int) -> None:
        for number in range(self.sent, count):
            pair = {**next(self.examples), "id": str(number)}
            self.producer.produce(TOPIC, json.dumps(pair).encode())
        self.sent = max(self.sent, count)
        if self.producer.flush(60):
            raise RuntimeError("Kafka did not take the pairs")

    def answered(self) -> Counter[str]:
        ids: Counter[str] = Counter()
        for path in self.output.glob("labels*.avro"):
            with path.open("rb") as file:
                ids.update(result["id"] for result in fastavro.reader(file))
        return ids

    def checkpoints(self) -> Counter[str]:
        """How many were `completed` and `restored`; none before the job is there."""
        jobs = self.flink.ask("jobs")["jobs"]
        if not jobs or jobs[0]["status"] in {"INITIALIZING", "CREATED"}:
            return Counter()
        return Counter(self.flink.ask(f"jobs/{jobs[0]['id']}/checkpoints")["counts"])


@contextlib.contextmanager
def labelling(broker: str, output: Path, flags: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    paryay = Path(sysconfig.get_path("scripts"), "paryay")
    command = [paryay, "label", f"kafka://{broker}/{TOPIC}", "--output", output, *flags]
    job = subprocess.Popen(command, stdout=sys.stderr, start_new_session=True)
    try:
        yield job
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(job.pid, signal.SIGKILL)
        job.wait()


def ticks(job: subprocess.Popen[bytes], seconds: float) -> Iterator[float]:
    """The time so far, about once a second, until it is up."""
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        if job.poll() is not None:
            raise RuntimeError(f"paryay label ended with status {job.returncode}")
        yield elapsed
        time.sleep(1)


def run(drill: Drill, job: subprocess.Popen[bytes], pairs: int, rate: int) -> dict[str, int]:
    if not any(
        drill.answered() and drill.checkpoints()["completed"] for _ in ticks(job, PATIENCE_SECONDS)
    ):
        raise RuntimeError("the job gave no first result and checkpoint")
    at_kill = None
    for elapsed in ticks(job, pairs / rate + PATIENCE_SECONDS):
        drill.send_up_to(min(pairs, int(elapsed * rate)))
        if at_kill is None and drill.sent >= pairs / 2:
            drill.flink.task_managers[0].kill()
            at_kill = {"sent at the kill": drill.sent, "answered by then": len(drill.answered())}
            drill.flink.add_task_manager()
        if drill.sent == pairs and len(drill.answered()) >= pairs:
            break
    ids = drill.answered()
    return {
        "sent": drill.sent,
        **(at_kill or {}),
        "restores from a checkpoint": drill.checkpoints()["restored"],
        "missing": sum(str(number) not in ids for number in range(pairs)),
        "duplicates": ids.total() - len(ids),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20_000)
    parser.add_argument("--rate", type=int, default=200, help="pairs sent each second")
    arguments, flags = parser.parse_known_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        tempfile.TemporaryDirectory(prefix="paryay-drill-") as folder,
        kafka_broker(Path(folder)) as broker,
        flink_cluster(Path(folder)) as flink,
        Producer({"bootstrap.servers": broker}) as producer,
    ):
        drill = Drill(flink, producer, Path(folder, "results"))
        drill.send_up_to(1)  # makes the topic
        with labelling(broker, drill.output, [*flink.flags, *flags]) as job:
            counts = run(drill, job, arguments.pairs, arguments.rate)
    for name, count in counts.items():
        print(f"{name}: {count}")
    return 1 if counts["missing"] else 0


if __name__ == "__main__":
    sys.exit(main())

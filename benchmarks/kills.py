"""Killing the program at random points of a run, a save and a merge. Not for Windows.

python -m benchmarks.kills [KILLS]

Each victim is forked from this process, and says when a step has finished. It is killed at a random moment
of a random step. All that it said was finished must then be in the study, and none of its processes alive.
"""

import contextlib
import os
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path

import psutil
import pyarrow as pa

from benchmarks.measuring import synthetic
from workbench.domain.rating.panel import Draw
from workbench.engine.host.worker import Worker
from workbench.engine.parallel import worker_pool
from workbench.intake.reading import from_frame
from workbench.panel.rating_session import RatingSession
from workbench.panel.rubrics import templates
from workbench.storage import packets as packet_files
from workbench.workspace import running
from workbench.workspace.rating import edit_panel, packets
from workbench.workspace.report import exporting
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

Say = Callable[[str], None]
RATERS, ITEMS, SAVES = 6, 30, 5
MODEL = """
import os
import numpy as np

def predict(cases):
    if "KILLS_STUCK" in os.environ and cases.a.isna().any():
        open(os.environ["KILLS_STUCK"], "w").close()
        sum(range(10**11))  # One C call, during which no other thread runs.
    return 1 / (1 + np.exp(1 - cases.a.fillna(0) - cases.b.fillna(0)))
"""


def make_studies(folder: Path) -> None:
    """One that has yet to be run, and one with a panel whose packets have been rated in."""
    (folder / "m.py").write_text(MODEL)
    table = from_frame(synthetic(2_000)[["a", "b", "c", "prob_a", "label"]], "synthetic")
    scenarios = [("entry-errors", None), ("missing-information", 1.0)]
    with Study.create(folder / "unrun.study") as study:
        sources = [(None, str(folder / "m.py"))]
        fill(study, table, Request(outcome="label", sources=sources, baselines=False, scenarios=scenarios))
        study.trust.allow(study.setup.models[0], remember=True)
    with Study.create(folder / "rated.study") as study:
        fill(study, table, Request(outcome="label", scores=["prob_a"], baselines=False))
        running.run_now(study)
        raters = tuple(edit_panel.new_rater(f"Rater {number + 1}") for number in range(RATERS))
        edit_panel.draft(study, templates()["quality"].rubric)
        edit_panel.change_draft(study, lambda draft: draft.but(raters=raters, draw=Draw(cases=ITEMS)))
        edit_panel.start(study, random.Random(0))
        for path in packets.export(study, folder, ".packet", [each.id for each in raters], ["a"]):
            rating_session = RatingSession(
                packet_files.read_packet(path), partial(packet_files.add_entry, path)
            )
            while rating_session.item:
                rating_session.answer("quality", str(rating_session.place % 5 + 1))
                rating_session.move_on()


def run(study: Study, say: Say, workers: int = 1) -> None:
    append = study.file.append

    def noted(key: str, start: int, table: pa.Table) -> None:
        append(key, start, table)
        say(f"{key} {start + len(table)}")

    study.file.append = noted  # type: ignore[method-assign]
    with worker_pool.local(study.opener.worker, workers) as hands:
        running.run_now(study, pool=hands)


def check_run(study: Study, said: list[str], whole: Study) -> None:
    for key, rows in map(str.split, said):
        assert len(study.file.read(key)) >= int(rows), "a finished batch is lost"
    running.run_now(study)
    assert study.run and whole.run and study.run.entries == whole.run.entries, "the resumed run differs"
    for key in sorted(whole.file.keys()):
        assert study.file.read(key).to_pandas().equals(whole.file.read(key).to_pandas()), "answers differ"


def save(study: Study, say: Say) -> None:
    for number in range(SAVES):
        study.change(study.setup.but(title=f"{number} " + "long " * 20_000))
        say(f"title {number}")
        exporting.save_copy(study, study.file.path.with_name("copy.study"))
        say(f"copy {number}")


def check_save(study: Study, said: list[str], whole: Study) -> None:
    for what, number in dict(map(str.split, said)).items():
        path = study.file.path.with_name("copy.study") if what == "copy" else study.file.path
        with Study.open(path, study.registry, writable=False) as found:
            assert int(found.setup.title.split()[0]) >= int(number), f"a saved {what} is lost"
            assert found.runs == whole.runs and found.cases().frame.equals(whole.cases().frame)


def merge(study: Study, say: Say) -> None:
    for path in sorted(study.file.path.parents[1].glob("*.packet")):
        packets.merge(study, path)
        say(path.name)


def check_merge(study: Study, said: list[str], whole: Study) -> None:
    def given(each: Study) -> dict[tuple[str, str], object]:
        assert each.ratings
        return {key: rating.answers for key, rating in each.ratings.current.items()}

    found, wanted = (Counter(rater for _, rater in given(each)) for each in (study, whole))
    assert len(found) >= len(said), "a merged packet is lost"
    assert found.items() <= wanted.items(), "a packet is half merged"
    merge(study, lambda _: None)
    assert given(study) == given(whole), "merging again gives other ratings"


@dataclass(frozen=True)
class Work:
    name: str
    start: str
    do: Callable[[Study, Say], None]
    check: Callable[[Study, list[str], Study], None]


WORKS = (
    Work("run", "unrun.study", run, check_run),
    Work("save", "rated.study", save, check_save),
    Work("merge", "rated.study", merge, check_merge),
)


def family(leader: int) -> list[int]:
    """The living processes of its session, which they stay in when their parent has gone."""
    found = []
    for pid in psutil.pids():
        with contextlib.suppress(OSError, psutil.Error):
            if os.getsid(pid) == leader and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                found.append(pid)
    return found


@contextlib.contextmanager
def victim(do: Callable[[Study, Say], None], path: Path, said: list[str]) -> Iterator[Iterator[str]]:
    """Yields its lines, and kills it afterwards. `said` gets all that it said, with "end" if it got there."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            os.setsid()
            with os.fdopen(writing, "w", buffering=1) as out, Study.open(path) as study:
                print("begin", file=out)
                do(study, partial(print, file=out))
                print("end", file=out)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as lines:
        try:
            yield (said.append(line.strip()) or line for line in lines)  # type: ignore[func-returns-value]
        finally:
            os.kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        said += lines.read().split("\n")[:-1]
    deadline = time.monotonic() + 10
    while (left := family(pid)) and time.monotonic() < deadline:
        time.sleep(0.02)
    for each in left:
        os.kill(each, signal.SIGKILL)
    assert not left, "a process is left"
    assert status != 1, "it failed by itself"


def kill_many(folder: Path, kills: int, seed: int = 0) -> Counter[str]:
    """Raises AssertionError at the first loss. Returns how many kills there were of each kind."""
    make_studies(folder)
    luck, counts, gaps = random.Random(seed), Counter[str](), {}
    killed: list[tuple[Work, Path, list[str]]] = []

    def fresh(work: Work) -> Path:
        return Path(shutil.copy(folder / work.start, tempfile.mkdtemp(dir=folder)))

    wholes = {work: fresh(work) for work in WORKS}
    for work, path in wholes.items():
        with victim(work.do, path, []) as lines:
            gaps[work] = [after - before for before, after in pairwise(time.monotonic() for _ in lines)]
    for work in islice(cycle(WORKS), kills):
        said, kind = ["end"], counts["run"] % 5 if work.name == "run" else None
        while "end" in said:  # It finished first, which is no test.
            path, said, step = fresh(work), [], luck.randrange(len(gaps[work]))
            stuck, do = path.with_name("stuck"), partial(run, workers=2) if kind in (1, 3) else work.do
            os.environ.update({"KILLS_STUCK": str(stuck)} if kind == 4 else {})
            with victim(do, path, said) as lines:
                os.environ.pop("KILLS_STUCK", None)
                if kind == 4:
                    while not stuck.exists():
                        time.sleep(0.02)
                else:
                    list(islice(lines, step + 1))
                    time.sleep(luck.uniform(0, gaps[work][step]))
        counts.update([work.name, *["with two workers"] * (kind in (1, 3)), *["in a C call"] * (kind == 4)])
        counts["in the middle of a write"] += any(path.parent.glob("*-journal")) or any(
            path.parent.glob(".*.part")
        )
        killed.append((work, path, said[1:]))
    # Checked last, since a process with threads must not fork.
    with contextlib.closing(Worker()) as worker:
        for work, path, said in killed:
            with Study.open(path) as study, Study.open(wholes[work], study.registry, writable=False) as whole:
                with contextlib.closing(sqlite3.connect(path)) as db:
                    assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
                own, study.opener.worker = study.opener.worker, worker
                work.check(study, said, whole)
                study.opener.worker = own
    return counts


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORKBENCH_HOME"] = folder
        counts = kill_many(Path(folder), kills := int(sys.argv[1]) if len(sys.argv) > 1 else 100)
    print(f"{kills} kills: " + ", ".join(f"{count} {what}" for what, count in counts.items()))
    print("Every study opened with all finished work, and no process was left.")


if __name__ == "__main__":
    main()

"""The deadline rush: a class loads and submits a quiz on a real server, on loopback.

    python tests/benchmarks/rush.py --students 1000             # latency
    python tests/benchmarks/rush.py --students 1000 --kills 20  # SIGKILL loses no receipt
    python tests/benchmarks/rush.py --students 1000 --flood     # while one link floods previews

Students arrive at random times, whether or not the server keeps up, and a page's latency counts
from the arrival. The script starts its own server on a free port and signals only that process.
"""

import argparse
import html
import http.client
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

from grader.exercise.bank import exercise_ids
from grader.issuing.generate import generate
from grader.model.parts import labelled_parts
from grader.model.student import numbered_students
from grader.store.record import Record

MAX_TRIES = 50
MAX_P95_SECONDS = 0.3


class Server:
    """`grader serve` in a child process. `up` is clear while it restarts."""

    def __init__(self, folder):
        self.folder, self.up = folder, threading.Event()
        with Record(folder) as record:
            self.links = {s.id: record.links.of("s", s.id) for s in record.people.all()}
        self.start()

    def start(self):
        command = [sys.executable, "-m", "grader", "serve", str(self.folder), "--port", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.process.stdout.readline())[1])
        self.up.set()

    def kill(self):
        self.up.clear()
        self.process.kill()
        self.process.communicate()

    def ask(self, path, form, jar):
        """The status, redirect and text of one request, on a connection of its own."""
        self.up.wait(60)
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as link:
            headers = {"Content-Type": "application/x-www-form-urlencoded"} if form else {}
            link.request("POST" if form else "GET", path, form, headers | jar)
            reply = link.getresponse()
            if cookie := reply.getheader("Set-Cookie"):
                jar["Cookie"] = cookie.partition(";")[0]
            return reply.status, reply.getheader("Location"), reply.read().decode()


@dataclass
class Tally:
    latencies: dict = field(default_factory=lambda: defaultdict(list))
    receipts: dict = field(default_factory=dict)
    errors: list = field(default_factory=list)
    cut_off: list = field(default_factory=list)


def visit(server, tally, student, answers, arrival):
    def timed(name, expected, start, path, form=None):
        status, location, text = server.ask(path, form, jar)
        tally.latencies[name].append(time.perf_counter() - start)
        if status != expected:
            raise ValueError(f"{name} gave {status}")
        return location, text

    jar = {}
    link, _ = timed("link", 303, arrival, server.links[student.id])
    _, page = timed("sheet", 200, arrival, link)
    form = urlencode({"csrf": csrf_in(page), "action": "submit", **answers})
    receipt, _ = timed("submit", 303, time.perf_counter(), link, form)
    tally.receipts.setdefault(student.id, set()).add(receipt.rpartition("/")[2])
    timed("receipt", 200, time.perf_counter(), receipt)


def persist(server, tally, student, answers, arrival, tries):
    """A student who is cut off by a kill starts again, as a real one would."""
    for _ in range(tries):
        try:
            return visit(server, tally, student, answers, arrival)
        except (OSError, http.client.HTTPException):
            tally.cut_off.append(student.id)
        except ValueError as error:
            return tally.errors.append(f"{student.id}: {error}")
    tally.errors.append(f"{student.id}: no connection")


class Flood:
    """One link that sends previews which are slow to read, a hundred at a time."""

    def __init__(self, server, student, labels):
        self.server, self.labels, self.jar = server, labels[:30], {}
        self.statuses, self.over = Counter(), threading.Event()
        _, self.sheet, _ = server.ask(server.links[student.id], None, self.jar)
        self.csrf = csrf_in(server.ask(self.sheet, None, self.jar)[2])
        for _ in range(100):
            threading.Thread(target=self.send, daemon=True).start()

    def send(self):
        while not self.over.is_set():
            slow = f"{random.random()}{'+(rounded)' * 990}"
            body = f"csrf={self.csrf}" + "".join(f"&{label}={slow}" for label in self.labels)
            with suppress(OSError, http.client.HTTPException):
                self.statuses[self.server.ask(f"{self.sheet}/read", body, self.jar)[0]] += 1
            self.over.wait(1)


def csrf_in(page):
    return html.unescape(re.search(r'name="csrf" value="(.*?)"', page)[1])


def rush(folder, seconds, kills, rng, floods=False, wait=0):
    with Record(folder) as record:
        *students, flooder = record.people.all()
        keys = {
            student.id: {
                entry.label: entry.part.answer
                for entry in labelled_parts(record.quiz, record.papers.variants(student.id))
            }
            for student in students
        }
    arrivals = sorted(rng.uniform(0, seconds) for _ in students)
    # Each kill follows an arrival closely, so that it lands among requests in flight.
    doomed = set(rng.sample(range(len(students)), kills))
    used = cpu_of_children()
    server, tally, tries = Server(folder), Tally(), MAX_TRIES if kills else 1
    time.sleep(wait)
    flood = Flood(server, flooder, list(keys[students[0].id])) if floods else None
    began = start = time.perf_counter()
    try:
        with ThreadPoolExecutor(200) as pool:
            visits = []
            for index, (student, offset) in enumerate(zip(students, arrivals, strict=True)):
                time.sleep(max(0, start + offset - time.perf_counter()))
                job = (server, tally, student, keys[student.id], start + offset, tries)
                visits.append(pool.submit(persist, *job))
                if index in doomed:
                    paused = time.perf_counter()
                    time.sleep(rng.uniform(0, 0.05))
                    server.kill()
                    server.start()
                    start += time.perf_counter() - paused
            for done in visits:
                done.result()
        elapsed = time.perf_counter() - began
    finally:
        if flood:
            flood.over.set()
        server.kill()
    run = {"kills": kills, "seconds": round(elapsed, 1), "flood": flood and dict(flood.statuses)}
    run["server_cpu_seconds"] = round(cpu_of_children() - used, 1)
    return summary(folder, tally, keys) | run


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def summary(folder, tally, keys):
    with Record(folder) as record:
        kept = {student: record.history(student).submissions for student in keys}
        integrity = record.db.value("PRAGMA integrity_check")
    lost = [
        student
        for student, receipts in tally.receipts.items()
        if not receipts <= {s.receipt for s in kept[student] if s.answers == keys[student]}
    ]
    return {
        "students": len(keys),
        "acknowledged": len(tally.receipts),
        "lost": len(lost),
        "doubled": sum(len(submissions) > 1 for submissions in kept.values()),
        "cut_off": len(tally.cut_off),
        "errors": tally.errors[:10],
        "integrity": integrity,
        "median_ms": {name: percentile(times, 0.5) for name, times in tally.latencies.items()},
        "p95_ms": {name: percentile(times, 0.95) for name, times in tally.latencies.items()},
    }


def percentile(times, share):
    return round(1000 * sorted(times)[int(share * len(times))], 1) if times else None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=29, help="over which students arrive")
    parser.add_argument("--kills", type=int, default=0)
    parser.add_argument("--flood", action="store_true", help="one more link floods previews")
    parser.add_argument("--wait", type=float, default=0, help="seconds of idle server first")
    parser.add_argument("--quiz", type=Path, help="default: ten exercises from across the bank")
    parser.add_argument("--seed", default="rush")
    options = parser.parse_args()
    if not 0 <= options.kills <= options.students:
        parser.error("--kills must be between 0 and the number of students")
    with tempfile.TemporaryDirectory() as scratch:
        quiz, folder = options.quiz, Path(scratch) / "quiz"
        if quiz is None:
            quiz, bank = Path(scratch) / "rush.toml", exercise_ids()
            names = [bank[index * len(bank) // 10] for index in range(10)]
            due = datetime.now(UTC) + timedelta(hours=1)
            questions = "".join(f'[[question]]\nexercise = "{name}"\n' for name in names)
            quiz.write_text(f"due = {due:%Y-%m-%dT%H:%M:%SZ}\n{questions}")
        generate(quiz, numbered_students(options.students + 1), folder, options.seed, ())
        rng = random.Random(options.seed)
        result = rush(folder, options.seconds, options.kills, rng, options.flood, options.wait)
    print(json.dumps(result, indent=2))
    sound = result["acknowledged"] == options.students and result["integrity"] == "ok"
    if not sound or result["lost"] or result["doubled"] or result["errors"]:
        sys.exit("Submissions were refused, lost or doubled.")
    if not options.kills and max(result["p95_ms"].values()) > 1000 * MAX_P95_SECONDS:
        sys.exit("The 95th percentile is over 300 ms.")


if __name__ == "__main__":
    main()

"""Times the product through its commands: make bench ARGS='formulas classes'

With no names it runs everything but `scale`, a class of 100,000.
"""

import compileall
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
QUIZ = HERE / "ten.toml"
QUESTIONS = 10
GRADER = [sys.executable, "-m", "grader"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.wall:.2f} s, {self.cpu:.2f} s CPU, {self.megabytes:.0f} MB"


def run(*command):
    """CPU time includes worker processes; memory is the peak of the largest one."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{command} failed: {log.read()[-2000:].decode()}")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def apart(function, *arguments):
    """Keeps this process small, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def generate(folder, size, form, *flags):
    out = folder / f"{form}{size}"
    options = ["--students", str(size), "--format", form, "--seed", "bench", "--out", out]
    return out, run(*GRADER, "generate", QUIZ, *options, *flags)


def write_answers(out, size, every):
    from grader.answers.answer_file import write_answer_file
    from grader.authoring.simulate import simulated_answers
    from grader.model.parts import labelled_parts
    from grader.store.record import Record

    with Record(out) as record:
        for student in record.people.all()[every:size:2]:
            rng = random.Random(student.id)
            variants = record.papers.variants(student.id)
            answers = simulated_answers(record.own.exercise, variants, rng, skill=2 / 3)
            kinds = [(e.label, e.part.kind) for e in labelled_parts(record.quiz, variants)]
            text = write_answer_file(record.quiz.id, student.id, kinds, answers)
            (out / "answers" / f"{student.id}.txt").write_text(text, "utf-8")


def answer(out, size):
    """Answer files in which a third of the questions hold a slip."""
    (out / "answers").mkdir()
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(write_answers, [out] * 2, [size] * 2, range(2)))
    return out / "answers"


def time_formulas():
    import sympy

    from grader import Formula

    lines = (HERE.parent / "samples/formulas.jsonl").read_text("utf-8").splitlines()
    pairs = [pair for pair in map(json.loads, lines) if pair["style"] == "strict"]
    z = sympy.Dummy()
    functions = {
        "sigmoid": sympy.Lambda(z, 1 / (1 + sympy.exp(-z))),
        "relu": sympy.Lambda(z, sympy.Max(0, z)),
    }
    Formula("1").check("1 + 1e-30")  # imports mpmath
    ours = theirs = 0.0
    for start in range(0, len(pairs), 20):  # by turns, so that noise falls on both
        before = time.process_time()
        for pair in pairs[start : start + 20]:
            Formula(pair["key"], pair["variables"]).check(pair["answer"])
        between = time.process_time()
        for pair in pairs[start : start + 20]:
            names = functions | {n: sympy.Symbol(n, real=True) for n in pair["variables"]}
            key, typed = (sympy.sympify(pair[side], names) for side in ("key", "answer"))
            _ = sympy.simplify(key - typed) == 0
        ours += between - before
        theirs += time.process_time() - between
    rates = f"{len(pairs) / ours:,.0f}/s against simplify's {len(pairs) / theirs:.1f}/s"
    print(f"formula checks, {len(pairs)} pairs: {rates}, {theirs / ours:.0f} times")


def time_exercises():
    import grader
    from grader.exercise.bank import exercise_ids
    from grader.render.question import write_question

    costs = {}
    for name in exercise_ids():
        for seed in range(-1, 100):
            if not seed:  # the first variant paid for imports and the template
                start = time.process_time()
            solved = grader.solve(name, seed=seed)
            write_question(solved.exercise, solved.variant)
        costs[name] = (time.process_time() - start) * 10
    middle = statistics.median(costs.values())
    slowest = sorted(costs, key=costs.get, reverse=True)[:5]
    print(f"draw, check and word one variant: median exercise {middle:.2f} ms; slowest:")
    print("  " + ", ".join(f"{name} {costs[name] / middle:.1f}x" for name in slowest))


def formulas(_):
    apart(time_formulas)


def exercises(_):
    apart(time_exercises)


def cold(out, answers):
    one = next(answers.iterdir())
    commands = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "grader --help": [*GRADER, "--help"],
        "import numpy, sympy": [sys.executable, "-c", "import numpy, sympy"],
        "check": [*GRADER, "check", out / "students/s001/answers.txt"],
        "grade one file": [*GRADER, "grade", out, one],
    }
    rounds = [[run(*command).wall for command in commands.values()] for _ in range(5)]
    times = map(statistics.median, zip(*rounds, strict=True))
    print("  from cold: " + ", ".join(map("{} {:.2f} s".format, commands, times)))


def whole_class(folder, size, form):
    out, cost = generate(folder, size, form)
    print(f"generate {size:,} students, {form}: {cost}; {per_question(cost, size)}")
    answers = answer(out, size)
    print(f"  grade: {run(*GRADER, 'grade', out, answers)}")
    print(f"  report: {run(*GRADER, 'report', out, answers, '--out', folder / 'report.html')}")
    cold(out, answers)
    return out


def per_question(cost, size):
    return f"{1000 * cost.cpu / size / QUESTIONS:.2f} ms CPU per question"


def classes(folder):
    whole_class(folder, 30, "html")
    out = whole_class(folder, 3000, "html")
    print(f"  sheet.html: {(out / 'students/s001/sheet.html').stat().st_size / 1000:.0f} kB")


def formats(folder):
    out, cost = generate(folder, 300, "pdf", "--no-solutions")
    print(f"generate 300 students, PDF sheets: {cost}; {per_question(cost, 300)}")
    cost = run(*GRADER, "export", out, "moodle", "--out", folder / "moodle.xml")
    print(f"export moodle, 300 students: {cost}; {per_question(cost, 300)}")
    if shutil.which("pandoc") and shutil.which("pdflatex"):
        sheet = generate(folder, 1, "md")[0] / "students/s001/sheet.md"
        cost = run("pandoc", "--mathml", "-s", "-f", "gfm", sheet, "-o", folder / "pandoc.html")
        print(f"baseline, pandoc on one sheet: {per_question(cost, 1)}")
        os.chdir(generate(folder, 1, "tex")[0] / "students/s001")
        cost = run("pdflatex", "-interaction=batchmode", "sheet.tex")
        print(f"baseline, pdflatex on one sheet: {per_question(cost, 1)}")


def large(folder):
    for size in (1000, 10_000):
        whole_class(folder, size, "none")


def scale(folder):
    whole_class(folder, 100_000, "none")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    # As pip does on install. Python may have been told not to keep bytecode.
    for package in ("grader", "exercises"):
        compileall.compile_dir(HERE.parents[1] / package, quiet=1)
    jobs = {job.__name__: job for job in (formulas, exercises, classes, formats, large, scale)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or list(jobs)[:-1]:
            jobs[name](Path(scratch))

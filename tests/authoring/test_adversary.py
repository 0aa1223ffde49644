from statistics import fmean

import grader

BAYES = """
from grader import Draw, Exercise, Givens

class Mail(Givens):
    spam: int
    ham: int
    hits: list[int]

def draw(rng: Draw) -> Mail:
    return Mail(rng.integer(11, 60), rng.integer(11, 60), [rng.integer(1, 10), rng.integer(1, 10)])

def solve(given, work):
    total = work.note("total", given.spam + given.ham)
    prior = work.step("prior", [given.spam / total, given.ham / total])
    word = work.step("word", [given.hits[0] / given.spam, given.hits[1] / given.ham])
    joint = work.step("joint", [p * w for p, w in zip(prior, word)])
    evidence = work.step("evidence", sum(joint))
    work.step("posterior", joint[0] / evidence)
    {}

exercise = Exercise("Naive Bayes", draw, solve)
"""


def write(folder, last_line=""):
    steps = ["prior", "word", "joint", "evidence", "posterior", *(["extra"] if last_line else [])]
    (folder / "bayes.py").write_text(BAYES.format(last_line))
    parts = "".join(f"@part {step}\nFind it.\n@solution\nSo.\n" for step in steps)
    (folder / "bayes.md").write_text(f"Mail.\n{parts}")
    return str(folder / "bayes.py")


def test_invented_round_numbers_earn_next_to_nothing(tmp_path):
    path = write(tmp_path)
    typed = {"prior": "0.5 0.5", "word": "0.4 0.1", "joint": "0.2 0.05"}
    typed |= {"evidence": "0.25", "posterior": "0.8"}
    marks = [grader.solve(path, seed=seed).mark(typed) for seed in range(40)]
    assert fmean(mark.share for sheet in marks for mark in sheet.values()) < 0.1
    assert sum(sheet["posterior"].status == "carried" for sheet in marks) <= 4
    assert grader.verify(path, variants=20).problems == []


def test_verify_finds_a_mixture_and_names_the_part_and_the_remedy(tmp_path):
    path = write(tmp_path, "work.step('extra', float(given.hits[1]), weight=3)")
    problem = grader.verify(path, variants=30).problems[0]
    assert "a copy of the last given" in problem
    assert "most of all in extra. Draw its givens from wider ranges" in problem


def test_verify_finds_a_slip_that_is_charged_twice(tmp_path):
    # A whole number does not move with a small change, so the slip cannot be traced to it.
    path = write(tmp_path, "work.step('extra', 7 * round(total))")
    problems = " ".join(grader.verify(path, variants=20).problems)
    assert "a slip in a value that is not asked for is charged again" in problems
    assert "most often in extra. Ask for that value" in problems

import json
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from click.testing import CliRunner

from grader.cli import main

RUSH = Path(__file__).parents[1] / "benchmarks" / "rush.py"


def graded(*arguments):
    result = CliRunner().invoke(main, ["grade", *map(str, arguments), "--json"])
    [ada] = [row for row in json.loads(result.stdout)["students"] if row["id"] == "ada"]
    return ada["score"], [
        (p["label"], p["status"], p["score"], p["feedback"]) for p in ada["parts"]
    ]


def test_web_and_file_get_the_same_marks_while_the_server_runs(site, launch, tmp_path):
    answers = site.keys("ada") | {"1a": "4\n5\n6\n7", "2b": "0.123", "2c": "(("}
    file = tmp_path / "answers.txt"
    file.write_text("student: ada\n" + "".join(f"{k}: {v}\n" for k, v in answers.items()))
    from_file = graded(site.folder, file, "--dry-run")

    link = site.link("ada")
    form = {"csrf": site.csrf(link), "action": "submit", "sure": "on", **answers}
    body = urlencode(form).replace("%0A", "%0D%0A").encode()
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    sheet = opener.open(launch("serve", site.folder) + link).url
    with opener.open(sheet, body) as reply:
        assert "/receipts/" in reply.url
    assert graded(site.folder) == from_file and 0 < from_file[0] < 10
    assert link[3:] not in (tmp_path / "server.log").read_text()


def test_a_killed_server_loses_no_acknowledged_submission(tmp_path):
    quiz = tmp_path / "quiz.toml"
    quiz.write_text('[[question]]\nexercise = "conv.1d"\n')
    options = ["--students", "40", "--seconds", "0.5", "--kills", "2", "--quiz", quiz]
    run = subprocess.run([sys.executable, RUSH, *options], capture_output=True, timeout=300)
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    assert (result["acknowledged"], result["lost"], result["doubled"]) == (40, 0, 0)


def test_a_port_in_use_and_a_wrong_folder_are_explained(site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", str(site.folder), "--port", port])
        assert result.exit_code == 2 and "Choose another --port" in result.stderr
        result = CliRunner().invoke(main, ["serve", str(tmp_path), "--port", port])
        assert result.exit_code == 2 and "No quiz was issued" in result.stderr


def test_a_stopped_server_leaves_the_record_as_one_file(site, launch):
    launch("serve", site.folder)
    site.submit("ada", {"1a": "0 1 2 3"})
    launch.running[0].terminate()
    launch.running[0].wait(60)
    assert [path.name for path in site.folder.glob("instructor/record*")] == ["record.sqlite"]
    assert len(site.attempts()) == 1

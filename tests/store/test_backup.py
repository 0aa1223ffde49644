import shutil
from pathlib import Path

import grader


def test_a_backup_made_while_serving_restores_everything(classroom):
    classroom.issue_own(formats=["md"])
    site = classroom.site()
    link = site.link("sam")
    with grader.Record(Path("hw3")) as record, record.db.serving():
        site.submit("sam", {"1a": "14"})
        site.post(site.link("JDoe"), "/read", {"1a": "31415"})
        assert Path("hw3/instructor/record.sqlite-wal").stat().st_size
        classroom.run("backup", "hw3", "--out", "b.zip")
    assert "not empty" in classroom.run("restore", "b.zip", "--out", "hw3", status=2).stderr
    shutil.rmtree("hw3")
    shutil.rmtree("own")
    classroom.run("restore", "b.zip", "--out", "hw3")
    site = classroom.site()
    assert classroom.score("sam") == 1 and site.link("sam") == link
    assert "31415" in site.get(site.link("JDoe")).text
    assert Path("hw3/students/sam/sheet.md").exists()


def test_a_backup_replaces_only_a_backup(classroom):
    classroom.issue()
    classroom.zip("submissions.zip", {"a.txt": ""})
    for name in ("submissions.zip", "hw3/instructor/record.sqlite", "hw3/students/b.zip"):
        classroom.run("backup", "hw3", "--out", name, status=2)
    assert "not a backup" in classroom.run("restore", "submissions.zip", "x", status=2).stderr
    for _ in range(2):
        classroom.run("backup", "hw3", "--out", "b.zip")

"""The files in deploy/, with a real nginx that holds a certificate on loopback."""

import grp
import http.client
import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from grader.cli.serve import command as serve

DEPLOY = Path(__file__).parents[2] / "deploy"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def proxy(site, launch, tmp_path):
    """The port of nginx. Only the shipped file's addresses and certificate are changed."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed; run make tools")
    request = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"openssl {request} {names}".split(), cwd=tmp_path, capture_output=True)
    port, shipped = free_port(), (DEPLOY / "nginx.conf").read_text()
    for old, new in {
        "127.0.0.1:8000": launch("serve", site.folder).removeprefix("http://"),
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/quiz": str(tmp_path),
    }.items():
        assert old in shipped
        shipped = shipped.replace(old, new)
    scratch = "".join(f"{name}_temp_path {tmp_path}/{name};" for name in TEMPORARY)
    # Run by root, nginx wants a user that exists.
    user = f"user root {grp.getgrgid(0).gr_name};" if os.geteuid() == 0 else ""
    (tmp_path / "nginx.conf").write_text(
        f"{user} daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
        f"http {{ access_log {tmp_path}/access.log; {scratch}\n{shipped} }}"
    )
    options = ["-p", tmp_path, "-c", tmp_path / "nginx.conf", "-e", tmp_path / "error.log"]
    nginx = subprocess.Popen(["nginx", *options])
    while not (tmp_path / "pid").exists():
        assert nginx.poll() is None, (tmp_path / "error.log").read_text()
        time.sleep(0.05)
    yield port
    nginx.terminate()
    nginx.wait()


def test_a_student_submits_over_https_and_no_log_holds_a_secret(
    site, proxy, browser, launch, tmp_path
):
    link, address = site.link("ada"), f"https://127.0.0.1:{proxy}"
    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(address + link)
        assert page.url == f"{address}/q/hw"
        [cookie] = context.cookies()
        assert cookie["name"].startswith("__Host-")
        assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax")
        page.fill("#answer-3a", "x1")
        page.click("button[value=submit]")
        page.get_by_text("Submit as it is", exact=True).click()
        page.wait_for_selector("#receipt")
        launch.running[0].kill()
        launch.running[0].wait()
        assert page.goto(address + link).status == 502
        page.evaluate("fetch('/favicon.ico').then(reply => reply.status)")
    assert [attempt.answers for attempt in site.attempts()] == [{"3a": "x1"}]
    logs = "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert "GET /q/hw" in logs and link[3:] not in logs and cookie["value"] not in logs


def test_only_staff_may_send_a_large_file(site, proxy, tmp_path):
    trusting = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")

    def status(path):
        with closing(http.client.HTTPSConnection("127.0.0.1", proxy, context=trusting)) as link:
            link.request("POST", path, b"x" * 2_000_000)
            return link.getresponse().status

    assert status("/q/hw/upload") == 413
    assert status("/staff/no-such-page") == 404


def test_the_service_runs_a_command_that_exists(tmp_path):
    unit = (DEPLOY / "grader.service").read_text()
    program, name, *arguments = shlex.split(re.search(r"ExecStart=(.*)", unit)[1])
    assert name == serve.name and serve.make_context(name, arguments).params["port"] == 8000
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd is not installed")
    (tmp_path / "grader.service").write_text(unit.replace(program, sys.executable))
    check = ["systemd-analyze", "verify", tmp_path / "grader.service"]
    result = subprocess.run(check, capture_output=True, text=True)
    assert result.returncode == 0 and "grader.service" not in result.stderr

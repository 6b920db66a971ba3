"""Chromium, the built site and JupyterLab, for the tests and the slider benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from playwright.sync_api import Browser, Page, expect, sync_playwright

ROOT = Path(__file__).parents[2]


@contextmanager
def chromium() -> Iterator[Browser]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or set CHROMIUM to its path."
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


class RoomyServer(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def served_site() -> Iterator[str]:
    """The built book's address. It is a sub-path, as on GitHub Pages."""
    handler = partial(QuietHandler, directory=str(ROOT / "_build"))
    with RoomyServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html/"
        server.shutdown()


@dataclass
class Lab:
    address: str
    token: str
    folder: Path

    def open(self, page: Page, path: str, *, run: bool) -> None:
        page.goto(f"{self.address}doc/tree/{path}?reset&token={self.token}")
        expect(page.locator(".jp-Notebook .myst h1")).to_be_visible()
        # Cells join the page in idle time. Run All scrolls to the last one whenever
        # that arrives, which could be seconds later, in the middle of a click.
        cells = "jupyterapp.shell.currentWidget.content.widgets"
        attached = f"{cells}.every(cell => cell.node.isConnected)"
        page.wait_for_function(attached, timeout=120_000)
        if run:
            self.run_all(page)

    def run_all(self, page: Page) -> None:
        """Run every cell, and wait for the widgets, which are drawn a little later."""
        idle = ".jp-Notebook-ExecutionIndicator[data-status=idle]"
        expect(page.locator(idle)).to_be_visible()
        assert page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        undrawn = ".jp-OutputArea-output.lm-Panel:not(:has(*))"
        expect(page.locator(undrawn)).to_have_count(0)

    def stop_kernels(self, page: Page) -> None:
        sessions = f"{self.address}api/sessions"
        headers = {"Authorization": f"token {self.token}"}
        for session in page.request.get(sessions, headers=headers).json():
            page.request.delete(f"{sessions}/{session['id']}", headers=headers)


@contextmanager
def jupyterlab(folder: Path) -> Iterator[Lab]:
    """A real JupyterLab that serves `folder` and keeps its own settings there."""
    token = secrets.token_hex()
    settings = os.environ | {"JUPYTER_TOKEN": token, "PCABOOK_DRAW_ALL": ""}
    for kind in ("CONFIG", "DATA", "RUNTIME"):
        settings[f"JUPYTER_{kind}_DIR"] = str(folder / f".{kind}")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = folder / ".log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=settings, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, (
                log.read_text()
            )
            time.sleep(0.2)
        yield Lab(f"http://127.0.0.1:{port}/", token, folder)
    finally:
        server.terminate()
        server.wait()

"""Firefox, driven by Marionette, since Playwright drives only its own build."""

import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from marionette_driver.marionette import Marionette


def _confined_to(site: str) -> dict[str, object]:
    """Firefox has many services of its own. With the site's server as its proxy, and
    no DNS, whatever they ask for ends there."""
    server = urlsplit(site)
    return {
        "network.proxy.type": 1,
        "network.proxy.http": server.hostname,
        "network.proxy.http_port": server.port,
        "network.proxy.ssl": server.hostname,
        "network.proxy.ssl_port": server.port,
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,  # nor DNS over HTTPS
    }


@contextmanager
def firefox(site: str, folder: Path) -> Iterator[Marionette]:
    found = shutil.which("firefox-esr") or shutil.which("firefox")
    program = os.environ.get("FIREFOX") or found
    assert program, "Install Firefox, or set FIREFOX to its path."
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    driver = Marionette(
        app="fxdesktop",
        bin=str(Path(program).resolve()),
        port=port,
        headless=True,
        prefs=_confined_to(site),
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield driver
    finally:
        driver.cleanup()

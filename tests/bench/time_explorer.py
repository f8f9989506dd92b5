"""Prints the seconds from starting Model Explorer on a file until it has a canvas for the graph.

The first frame comes later still, so this is a lower bound on the time to a drawn graph.

usage: time_explorer.py MODEL [SCREENSHOT]
"""

import json
import socket
import subprocess
import sys
import time
import urllib.parse
from pathlib import Path

from playwright.sync_api import Route, sync_playwright

PATIENCE_MS = 600_000


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for_server(port: int, server: subprocess.Popen[bytes]) -> None:
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    sys.exit("Model Explorer did not start")


def keep_local(route: Route) -> None:
    """Fonts and update checks would add the network's time to Model Explorer's."""
    url = route.request.url
    if "//127.0.0.1:" in url and "check_new_version" not in url:
        route.continue_()
    else:
        route.abort()


def main() -> None:
    port = free_port()
    data = urllib.parse.quote(json.dumps({"models": [{"url": str(Path(sys.argv[1]).resolve())}]}))
    with sync_playwright() as playwright:
        # A user's browser is open already, so its start does not count.
        browser = playwright.chromium.launch(
            executable_path="/usr/bin/chromium",
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        )
        page = browser.new_page(viewport={"width": 1500, "height": 900})
        page.route("**/*", keep_local)
        start = time.monotonic()
        program = str(Path(sys.executable).with_name("model-explorer"))
        command = [program, "--no_open_in_browser", "--host=127.0.0.1", f"--port={port}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                wait_for_server(port, server)
                page.goto(f"http://127.0.0.1:{port}/?data={data}")
                page.wait_for_selector("webgl-renderer canvas", timeout=PATIENCE_MS)
                print(time.monotonic() - start)
                if len(sys.argv) > 2:
                    page.screenshot(path=sys.argv[2], timeout=PATIENCE_MS)
            finally:
                server.kill()


if __name__ == "__main__":
    main()

"""How soon 500 listeners on loopback see an edit, while one more has stopped reading.

The time runs from sending the edit until a listener has parsed its event.
"""

import asyncio
import json
import socket
import statistics
import subprocess
import tempfile
import time
import urllib.request
from typing import Any

from faster_whisper.audio import decode_audio
from processes import print_header, print_row
from run import MISHEARD, ROOT
from websockets.asyncio.client import ClientConnection, connect

LISTENERS = 500
EDITS = 50


def post(url: str, body: object) -> Any:
    return json.load(urllib.request.urlopen(url, json.dumps(body).encode()))


async def arrival(listener: ClientConnection) -> float:
    assert json.loads(await listener.recv())["type"] == "transcript.corrected"
    return time.perf_counter()


async def measure(url: str, token: str) -> list[float]:
    recording = post(f"{url}/v1/recordings?token={token}", {"confidence": {"hideBelow": 0}})
    path = f"/v1/recordings/{recording['id']}"
    live = url.replace("http", "ws") + path
    corrections = f"{url}{path}/corrections?token={token}"
    async with connect(f"{live}/audio?token={token}", proxy=None) as audio:
        await audio.send((decode_audio(str(ROOT / "examples/speech/library.ogg")) * 32767).astype("<i2").tobytes())
        await audio.send('{"type": "end"}')
        await audio.recv()
    stalled = socket.create_connection(("127.0.0.1", int(url.rsplit(":", 1)[1])))
    stalled.sendall(f"GET {path}/events?token={recording['listenerKey']} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
    # Enough to fill every buffer on the way to it.
    for number in range(300):
        [last] = post(corrections, {"lines": [{"seq": 1, "to": f"{number} " * 400}]})["corrections"]
    events = f"{live}/events?token={recording['listenerKey']}&after={last['event']}"
    listeners = [await connect(events, proxy=None) for _ in range(LISTENERS)]
    delays = list[float]()
    for number in range(EDITS):
        arrivals = asyncio.gather(*map(arrival, listeners))
        sent = time.perf_counter()
        await asyncio.to_thread(post, corrections, {"edits": [{"seq": 0, "wordIdx": 0, "to": str(number)}]})
        delays += [arrived - sent for arrived in await arrivals]
    return delays


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        command = [str(MISHEARD), "serve", "--json", "--port", "0", "--model", "openai/whisper-tiny", "--data", data]
        server = subprocess.Popen(command, stdout=subprocess.PIPE)
        try:
            started = json.loads(next(server.stdout or iter([b""])))
            cuts = statistics.quantiles(asyncio.run(measure(started["url"], started["token"])), n=100)
        finally:
            server.kill()
    print_header("listeners", "edits", "median", "95th percentile")
    print_row(LISTENERS, EDITS, f"{cuts[49] * 1000:.0f} ms", f"{cuts[94] * 1000:.0f} ms")


if __name__ == "__main__":
    main()

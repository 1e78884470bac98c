"""`misheard serve` with a certificate and a key."""

import json
import shutil
import ssl
import subprocess
from http.client import HTTPSConnection

import pytest
from conftest import MISHEARD
from websockets.sync.client import connect


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_requests_and_audio_go_over_tls(tmp_path):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=misheard"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(["openssl", *request.split(), *files.split()], cwd=tmp_path, check=True, capture_output=True)
    trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    flags = "serve --json --port 0 --model openai/whisper-tiny --lang en --token secret --cert cert.pem --key key.pem"
    headers = {"Authorization": "Bearer secret"}
    with subprocess.Popen([MISHEARD, *flags.split()], cwd=tmp_path, stdout=subprocess.PIPE) as server:
        try:
            scheme, address = json.loads(server.stdout.readline())["url"].split("://")
            assert scheme == "https"
            connection = HTTPSConnection(address, context=trust, timeout=120)
            connection.request("POST", "/v1/recordings", "{}", headers)
            audio = f"wss://{address}/v1/recordings/{json.load(connection.getresponse())['id']}/audio"
            with connect(audio, ssl=trust, additional_headers=headers, proxy=None, open_timeout=120) as socket:
                socket.send(bytes(3200))
                socket.send('{"type": "end"}')
                assert json.loads(socket.recv(120))["seconds"] == 0.1
        finally:
            server.kill()

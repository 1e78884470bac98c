"""A stand-in for all six vendors on this machine, to try a plan without a key or a bill.

It recognises nothing: it picks a canned transcript by the length of the recording, which suits `examples/speech`.

    python3 mock.py                                         serves until Ctrl-C
    python3 mock.py -- misheard bench plan.toml -o study    serves while the command runs
"""

import argparse
import base64
import io
import json
import re
import subprocess
import sys
import threading
import wave
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import transcripts
from transcripts import Word


@dataclass
class Request:
    method: str
    path: str
    query: list[tuple[str, str]]
    headers: dict[str, str]
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    def parts(self) -> list[tuple[str, bytes]]:
        """Of a multipart body, each with its name or else its type."""
        header = Message()
        header["content-type"] = self.headers["content-type"]
        parts = []
        for part in (b"\r\n" + self.body).split(f"\r\n--{header.get_boundary()}".encode())[1:-1]:
            head, _, content = part.partition(b"\r\n\r\n")
            name = re.search(rb'; name="([^"]*)"', head) or re.search(rb"content-type: ([\w/]+)", head)
            parts.append((name[1].decode() if name else "", content))
        return parts


@dataclass
class Response:
    body: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def hear(wav: bytes, asked: object, speakers: bool) -> list[Word]:
    """`asked` is searched for terms."""
    with wave.open(io.BytesIO(wav)) as audio:
        return transcripts.words(audio.getnframes() / audio.getframerate(), str(asked), speakers)


class Vendors:
    """The routes of all six, which do not collide. A job is done when it is polled for the second time."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.jobs: list[Any] = []
        self.polled: set[int] = set()
        self.lock = threading.Lock()

    def answer(self, request: Request) -> Response:
        routes: dict[str, Callable[..., Any]] = {
            "POST /v1/listen": self.deepgram,
            "POST /v2/upload": self.assemblyai_upload,
            "POST /v2/transcript": self.assemblyai_submit,
            r"GET /v2/transcript/job-(\d+)": self.assemblyai_poll,
            "POST /v1/speech-to-text": self.elevenlabs,
            "POST /v2/jobs": self.speechmatics_submit,
            r"GET /v2/jobs/job-(\d+)": self.speechmatics_poll,
            r"GET /v2/jobs/job-(\d+)/transcript": lambda _, job: self.jobs[int(job)],
            "POST /speechtotext/transcriptions:transcribe": self.azure,
            "POST /v2/projects/.*/recognizers/[^/]+:recognize": self.google,
            "POST /upload/storage/v1/b/([^/]+)/o": self.google_upload,
            "POST /v2/(projects/.*)/recognizers/[^/]+:batchRecognize": self.google_submit,
            r"GET /v2/(projects/.*/operations/job-(\d+))": self.google_poll,
            "DELETE /storage/v1/b/([^/]+)/o/([^/]+)": self.google_delete,
        }
        for pattern, route in routes.items():
            if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
                try:
                    with self.lock:
                        body = route(request, *found.groups())
                except LookupError:
                    break
                return Response(body, 204 if body is None else 200)
        return Response({"error": "there is no such route, job or file"}, 404)

    def submit(self, result: Any) -> str:
        self.jobs.append(result)
        return f"job-{len(self.jobs) - 1}"

    def poll(self, job: str) -> Any:
        """The job's result, or None while it runs."""
        result = self.jobs[int(job)]
        is_done = int(job) in self.polled
        self.polled.add(int(job))
        return result if is_done else None

    def deepgram(self, request: Request) -> Any:
        speakers = any(name.startswith("diarize") for name, _ in request.query)
        return transcripts.deepgram(hear(request.body, request.query, speakers))

    def assemblyai_upload(self, request: Request) -> Any:
        address = f"https://uploads.invalid/{len(self.files)}"
        self.files[address] = request.body
        return {"upload_url": address}

    def assemblyai_submit(self, request: Request) -> Any:
        config = request.json()
        words = hear(self.files[config["audio_url"]], config, "speaker_labels" in config)
        job = self.submit({"audio_url": config["audio_url"], **transcripts.assemblyai(words)})
        return {"id": job, "status": "queued", "audio_url": config["audio_url"]}

    def assemblyai_poll(self, _: Request, job: str) -> Any:
        return {"id": f"job-{job}", "status": "processing", "audio_url": "", **(self.poll(job) or {})}

    def elevenlabs(self, request: Request) -> Any:
        fields = [part for part in request.parts() if part[0] != "file"]
        return transcripts.elevenlabs(hear(dict(request.parts())["file"], fields, ("diarize", b"true") in fields))

    def speechmatics_submit(self, request: Request) -> Any:
        form = dict(request.parts())
        words = hear(form["data_file"], form["config"], b"diarization" in form["config"])
        return {"id": self.submit(transcripts.speechmatics(words))}

    def speechmatics_poll(self, _: Request, job: str) -> Any:
        return {"job": {"id": f"job-{job}", "status": "done" if self.poll(job) else "running"}}

    def azure(self, request: Request) -> Any:
        form = dict(request.parts())
        return transcripts.azure(hear(form["audio"], form["definition"], b"diarization" in form["definition"]))

    def google_results(self, wav: bytes, config: Any) -> Any:
        return transcripts.google(hear(wav, config, "diarizationConfig" in config["features"]))

    def google(self, request: Request) -> Any:
        return self.google_results(base64.b64decode(request.json()["content"]), request.json()["config"])

    def google_upload(self, request: Request, bucket: str) -> Any:
        (_, about), (_, wav) = request.parts()
        self.files[f"gs://{bucket}/{json.loads(about)['name']}"] = wav
        return {"bucket": bucket, **json.loads(about)}

    def google_submit(self, request: Request, parent: str) -> Any:
        address = request.json()["files"][0]["uri"]
        transcript = self.google_results(self.files[address], request.json()["config"])
        kind = "type.googleapis.com/google.cloud.speech.v2.BatchRecognizeResponse"
        job = self.submit({"@type": kind, "results": {address: {"inlineResult": {"transcript": transcript}}}})
        return {"name": f"{parent}/operations/{job}"}

    def google_poll(self, _: Request, name: str, job: str) -> Any:
        response = self.poll(job)
        return {"name": name, "done": True, "response": response} if response else {"name": name}

    def google_delete(self, _: Request, bucket: str, name: str) -> None:
        del self.files[f"gs://{bucket}/{name}"]


class Server(ThreadingHTTPServer):
    """`answer` gives None to hang up without a word."""

    request_queue_size = 256

    def __init__(self, port: int, answer: Callable[[Request], Response | None]) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.answer = answer
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"

    def serve(self) -> None:
        address = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        request = Request(self.command, unquote(address.path), parse_qsl(address.query), headers, body)
        response = self.server.answer(request)
        self.close_connection = True
        if response is None:
            return
        content = response.body
        if not isinstance(content, bytes):
            content = b"" if content is None else json.dumps(content).encode()
        self.send_response(response.status)
        own = {"content-type": "application/json", "content-length": str(len(content)), "connection": "close"}
        for name, value in {**own, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = serve

    def log_message(self, format: str, *args: Any) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--port", type=int, default=8643, help="0 takes any free one")
    parser.add_argument("command", nargs="*", help="what to run while serving, after --")
    arguments = parser.parse_args()
    try:
        server = Server(arguments.port, Vendors().answer)
    except OSError as error:
        sys.exit(f"cannot listen on port {arguments.port}: {error.strerror}")
    print(server.url, file=sys.stderr, flush=True)
    try:
        if arguments.command:
            sys.exit(subprocess.run(arguments.command, check=False).returncode)
        threading.Event().wait()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()

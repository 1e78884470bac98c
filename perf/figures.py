"""Measures the release build beside its peers, and rewrites the tables of docs/measurements.md.

Each table stands between `<!-- figures: SECTION -->` and `<!-- end -->`. MISHEARD_CORPORA must name the folder of
public data. It needs Linux and GNU time, and nothing else should be running.
"""

import argparse
import functools
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/measurements.md"
PYTHON = ROOT / ".venv/bin/python"
# The peers and their converted models, which are kept between runs.
PEERS = ROOT / "target/peers"
# The instructions that decide which kernels run, as Linux and as the page name them.
INSTRUCTIONS = {"avx2": "AVX2", "avx512f": "AVX-512", "avx512_vnni": "VNNI", "avx512_bf16": "BF16"}


def call(*command: object) -> str:
    return subprocess.run(list(map(str, command)), cwd=ROOT, stdout=subprocess.PIPE, check=True, text=True).stdout


def script(name: str, *arguments: object) -> str:
    return call(PYTHON, ROOT / "perf" / name, *arguments)


def install(python: Path, *arguments: object) -> None:
    call(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments)


@functools.cache
def torch_python() -> Path:
    call(PYTHON, "-m", "venv", PEERS / "venv")
    install(PEERS / "venv/bin/python", "-r", ROOT / "perf/requirements.txt")
    return PEERS / "venv/bin/python"


def converted(name: str, *converter: object) -> Path:
    """A peer's form of a model. It takes its name only when whole, so that a stopped run is made again."""
    folder = PEERS / name
    if not folder.exists():
        call(torch_python(), *converter, PEERS / f"{name}.part")
        (PEERS / f"{name}.part").rename(folder)
    return folder


def in_python(arguments: argparse.Namespace) -> str:
    package = PEERS / "package"
    install(PYTHON, "--no-deps", "--upgrade", "--target", package, arguments.wheel)
    return call("env", f"PYTHONPATH={package}", PYTHON, ROOT / "perf/in_process.py")


def transcribing(_: argparse.Namespace) -> str:
    # Stored in int8, so that the peer is not charged for quantising as it loads.
    flags = "--model openai/whisper-base --quantization int8 --copy_files tokenizer.json --force --output_dir"
    model = converted("whisper-base-ct2", PEERS / "venv/bin/ct2-transformers-converter", *flags.split())
    return script("transcribe.py", model)


def parakeet(_: argparse.Namespace) -> str:
    onnx = converted("parakeet-onnx", ROOT / "perf/onnx_export.py", "nvidia/parakeet-tdt-0.6b-v3")
    return script("parakeet.py", torch_python(), onnx)


def live(arguments: argparse.Namespace) -> str:
    recording = Path(os.environ["MISHEARD_CORPORA"], "librispeech-audio/libri_concat.flac")
    references = recording.with_suffix(".stm")
    return script("live_delay.py", recording, references, "openai/whisper-base", "--misheard", arguments.misheard)


SECTIONS: dict[str, Callable[[argparse.Namespace], str]] = {
    "scoring": lambda _: script("run.py"),
    "python": in_python,
    "large": lambda _: script("large.py"),
    "transcribing": transcribing,
    "models": lambda _: script("models.py"),
    "parakeet": parakeet,
    "live": live,
    "listeners": lambda _: script("listeners.py"),
}


def machine() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    processor = {key.strip(): value.strip() for key, _, value in lines}
    flags = processor.get("flags", "").split()
    facts = [f"{len(os.sched_getaffinity(0))} {'virtual ' * ('hypervisor' in flags)}cores"]
    facts.append(processor.get("model name", platform.machine()))
    if "cpu family" in processor:
        facts[-1] += f" (family {processor['cpu family']})"
    facts += [name for flag, name in INSTRUCTIONS.items() if flag in flags]
    facts.append(f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2**30:.0f} GiB of memory")
    facts.append(platform.freedesktop_os_release()["PRETTY_NAME"])
    return f"Machine: {', '.join(facts)}."


def find(section: str) -> re.Match[str]:
    found = re.search(rf"<!-- figures: {section} -->\n(.*?)<!-- end -->", PAGE.read_text(), re.DOTALL)
    if not found:
        sys.exit(f"{PAGE} has no markers for the section {section}")
    return found


def rewrite(section: str, text: str) -> None:
    found = find(section)
    PAGE.write_text(f"{found.string[: found.start(1)]}\n{text.strip()}\n\n{found.string[found.end(1) :]}")
    print(text.strip(), end="\n\n", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} [default: all]")
    parser.add_argument("--misheard", type=Path, metavar="BIN", help="a release build [default: run scripts/package]")
    parser.add_argument("--wheel", type=Path, help="the wheel of that build, for the section python")
    arguments = parser.parse_args()
    arguments.sections = arguments.sections or list(SECTIONS)
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(sorted(unknown))}; choose from {', '.join(SECTIONS)}")
    if not os.environ.get("MISHEARD_CORPORA"):
        parser.error("MISHEARD_CORPORA must name the folder of public data")
    if arguments.misheard and not arguments.wheel and "python" in arguments.sections:
        parser.error("with --misheard, the section python needs --wheel")
    if set(arguments.sections) != set(SECTIONS) and find("machine")[1].strip() != machine():
        parser.error(f"the page's other figures are from another machine, so run every section. {machine()}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    for section in arguments.sections:
        find(section)
    call(ROOT / "scripts/venv")
    if not arguments.misheard:
        call("env", "MISHEARD_PROFILE=release", ROOT / "scripts/package")
        arguments.misheard = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/misheard"
        [arguments.wheel] = ROOT.glob("dist/*.whl")
    # The scripts run in the checkout's root, wherever this was started.
    arguments.misheard = arguments.misheard.resolve(strict=True)
    arguments.wheel = arguments.wheel and arguments.wheel.resolve(strict=True)
    os.environ["MISHEARD"] = str(arguments.misheard)
    os.environ["MISHEARD_CORPORA"] = os.path.abspath(os.environ["MISHEARD_CORPORA"])
    for section in arguments.sections:
        rewrite(section, SECTIONS[section](arguments))
    rewrite("machine", machine())


if __name__ == "__main__":
    main()

"""The `misheard` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only notes a Ctrl-C for later, and the command would run on to its end.
    # SIGPIPE is ignored under Python as it is under Rust, so a closed pipe needs nothing more.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["train"]:
        from . import _train

        return _train.main(sys.argv[2:])
    # A plan's `transformers` runs where the extra was installed, even if this environment is not the active one.
    os.environ.setdefault("MISHEARD_PYTHON", sys.executable)
    return _native.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())

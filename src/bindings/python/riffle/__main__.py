"""Starts the `riffle` command that the wheel holds."""

import os
import sys
from pathlib import Path


def main() -> None:
    command = Path(__file__).with_name("riffle")
    if not command.exists():
        sys.exit("riffle: this package has no command, since its dependencies or double:32:32 were missing")
    os.execv(command, ["riffle", *sys.argv[1:]])


if __name__ == "__main__":
    main()

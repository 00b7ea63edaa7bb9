"""Starts the `riffle` command that the wheel holds."""

import os
import sys
from pathlib import Path


def main() -> None:
    command = Path(__file__).with_name("riffle")
    if not command.exists():
        sys.exit("riffle: this package was built without the command, whose dependencies were missing")
    os.execv(command, ["riffle", *sys.argv[1:]])


if __name__ == "__main__":
    main()

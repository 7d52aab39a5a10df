"""The same as `pcseg train`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))

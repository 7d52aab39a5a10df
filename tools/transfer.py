"""The same as `pcseg transfer`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["transfer", *sys.argv[1:]]))

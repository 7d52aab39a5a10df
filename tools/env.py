"""The same as `pcseg env`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["env", *sys.argv[1:]]))

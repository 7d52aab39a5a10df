"""`python -m pcseg`, which is also what torchrun starts."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

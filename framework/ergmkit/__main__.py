"""`python -m ergmkit`."""

import sys

from ergmkit.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

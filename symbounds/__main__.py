import sys

from symbounds.cli import main

sys.exit(main())

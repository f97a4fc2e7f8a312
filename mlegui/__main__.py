import sys

from mlegui.cli import main

sys.exit(main())

import sys

from d3d2gl.tools.cli import main

sys.exit(main())

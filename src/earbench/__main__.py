"""`python -m earbench`, for when the scripts folder is not on the path."""

from earbench.cli.main import main

raise SystemExit(main())

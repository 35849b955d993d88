"""Python imports this module by itself, so the tracer needs no change to a script or to its command."""

import restring_hooks

restring_hooks.install()

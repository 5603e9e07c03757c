"""One log format for the server, the workers and their job processes."""

import logging


def configure_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("branchrank").setLevel(logging.INFO)
    # It logs a traceback every second while Redis is down, which `Live.listen` says in a line.
    logging.getLogger("docket").setLevel(logging.ERROR)

"""The `branchrank` command. Each command imports what it needs, which keeps `--help` quick."""

import atexit
import gc

import typer

from branchrank.cli import audit, job_commands, questions, servers
from branchrank.cli.options import Command

app = typer.Typer(
    help="PageRank, diffusion and Markov chains on web graphs, with a proven error bound.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _local in (*job_commands.COMMANDS, *questions.COMMANDS, *audit.COMMANDS):
    app.command(cls=Command)(_local)
for _server in (servers.serve, servers.worker, servers.verify):
    app.command(epilog=servers.VARIABLES)(_server)


def main() -> None:
    gc.set_threshold(50_000)  # imports make many objects, and no garbage
    atexit.register(gc.freeze)  # a last collection of Numba's objects would outlast a small job
    app(prog_name="branchrank")

from typing import Annotated

from typer import Option

from bcityper.cli.context import Context, Result
from bcityper.session.options import RigOptions


def console(
    context: Context,
    port: Annotated[int, Option(min=0, max=65535, help="The port on this computer. 0 takes a free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
    network: Annotated[bool, Option("--network", help="Look for the headset on other computers.")] = False,
    headset: Annotated[str | None, Option(help="A headset profile or YAML file, if not recognised.")] = None,
    headless: Annotated[bool, Option("--headless", help="Run sessions with no window, as a trial.")] = False,
    accelerated: Annotated[
        bool, Option("--accelerated", help="Run the synthetic headset's sessions as fast as possible.")
    ] = False,
) -> Result:
    """Open the operator's page, from which a carer runs everything."""
    from bcityper.console.server import Server

    options = RigOptions(
        context.data_dir.resolve(),
        headless=headless,
        headset=headset,
        network=network,
        accelerated=accelerated,
    )
    server = Server(options, port)
    if not no_browser:
        server.open_browser()
    view = (
        f"The console is at {server.url}\n"
        "Keep this address to yourself. Ctrl+C closes the console; a running session goes on."
    )
    return Result({"url": server.url}, view, then=server.serve)

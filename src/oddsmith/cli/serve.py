"""`oddsmith serve`"""

import threading

import click

from oddsmith.cli.options import Command, Whole, limited


@click.command("serve", cls=Command)
@limited
@click.argument("file", type=click.Path(), required=False)
@click.option("--port", type=Whole(0), help="The port to listen on.  [default: 8620 if it is free]")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def command(file: str | None, port: int | None, no_browser: bool) -> None:
    """Open Oddsmith as a page in your browser.

    The page runs on this computer alone, and needs no internet. FILE is a cast of abilities, or
    Python rules to solve; the page follows each time that you save it. Your work is kept between
    runs, in your data folder or in the one named by ODDSMITH_HOME.

    \b
    Examples:
      oddsmith serve
      oddsmith serve villains.py
    """
    import webbrowser

    from oddsmith.web.server import serve

    def ready(address: str) -> None:
        print(f"Oddsmith is at {address}  (Ctrl-C stops it)", flush=True)
        if not no_browser:
            page = address + ("#file" if file else "")
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()

    serve(file, port, ready)

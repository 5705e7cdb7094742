"""The entry point for `accelerate launch -m llmdeid.train`."""

from llmdeid.cli import guarded, new_app
from llmdeid.cli.train import command

if __name__ == "__main__":
    app = new_app()
    app.command()(command)
    guarded(app)

from importlib.util import find_spec

from kb.commands.options import ExtraEntries, Model
from kb.errors import InputError


def command(entries: ExtraEntries = None, model: Model = None) -> None:
    """Serve coding agents over MCP, on standard input and output."""
    if find_spec("mcp") is None:
        raise InputError("this needs the MCP SDK: install the extra, as in `pip install '.[mcp]'`")
    from bot.mcp_server import build_server
    from kb import KnowledgeBase

    build_server(KnowledgeBase.open(entries, model, background=True)).run()

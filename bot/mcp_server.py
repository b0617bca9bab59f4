"""Let a coding agent diagnose errors over the Model Context Protocol."""

from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from kb import InputError, KnowledgeBase

READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# An agent pays for every word, so it gets the rest of an entry only when it asks.
BRIEF = (
    *("id", "title", "confidence", "stage", "findings", "proof", "applies", "why"),
    *("cause", "check", "fix", "changes", "outcomes"),
)


def build_server(base: KnowledgeBase) -> MCPServer:
    server = MCPServer(
        "knownfix",
        instructions="Known PyTorch and Hugging Face errors, with fixes.",
        log_level="WARNING",
    )

    @server.tool(annotations=READ_ONLY)
    def diagnose(text: str, versions: dict[str, str] | None = None) -> dict[str, Any]:
        """Find the cause and fix of a PyTorch or Hugging Face error.

        Give the whole traceback or log, and versions such as {"torch": "2.3.1"} if known.
        The verdict is "match", "ambiguous" (run each result's check to choose) or "none".
        Only a proof of "verified" means that the fix was run against the real trigger.
        """
        try:
            answer = base.search(text, versions)
        except InputError as error:
            raise ToolError(str(error)) from error
        offered = [result.to_json() for result in answer.offered]
        return {**answer.to_json(), "results": [{key: r[key] for key in BRIEF} for r in offered]}

    @server.tool(annotations=READ_ONLY)
    def read_entry(id: str) -> dict[str, Any]:
        """Read a whole entry, with its reproduction and sources, by an id that diagnose gave."""
        try:
            return base.card(id).to_json()
        except InputError as error:
            raise ToolError(str(error)) from error

    return server

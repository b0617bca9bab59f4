"""Use each front end inside a network namespace, and print what tried to leave it.

The namespace has only loopback, so the kernel counts a connection to anywhere else as having no
route, and a name look-up as that or as a datagram.
"""

import asyncio
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import httpx
from serving import serving

DESCRIPTION = "my list of losses has nothing in it whenever the epoch comes to its end"
LINGER_SECONDS = 12  # telemetry is sent in batches, some seconds after the start


def attempts():
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        f"{names[0]}{name}": int(value)
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names[1:], values[1:], strict=True)
    }
    return counts["Ip:OutNoRoutes"] + counts["Udp:OutDatagrams"]


async def ask_over_mcp():
    import mcp

    arguments = {"command": sys.executable, "args": ["-m", "kb", "mcp"], "env": dict(os.environ)}
    server = mcp.StdioServerParameters(**arguments)
    async with mcp.stdio_client(server) as streams, mcp.ClientSession(*streams) as session:
        await session.initialize()
        reply = await session.call_tool("diagnose", {"text": DESCRIPTION})
        await asyncio.sleep(LINGER_SECONDS)
        return reply.structured_content["notes"]


search = [sys.executable, "-m", "kb", "search", "--json", DESCRIPTION]
notes = json.loads(subprocess.run(search, stdout=subprocess.PIPE).stdout)["notes"]
with serving() as address:
    assert httpx.get(address).is_success
    turn = httpx.post(
        f"{address}gradio_api/run/send", json={"data": [DESCRIPTION, [], ""]}, timeout=60
    )
    assert "No losses were kept" in turn.text
    notes += asyncio.run(ask_over_mcp())
ours = attempts()
with socket.socket(type=socket.SOCK_DGRAM) as own:
    own.bind(("127.0.0.1", 0))
    own.sendto(b"the counter must see this", own.getsockname())
print(json.dumps({"attempts": ours, "control": attempts() - ours, "notes": notes}))

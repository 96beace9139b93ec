from typing import Any

import httpx
import verifiers.v1 as vf
from openai import AsyncOpenAI
from verifiers.v1.dialects.chat import message_to_wire

# Loading certificates takes longer than a local call, so it is done once.
_TLS = httpx.create_ssl_context()


class ChatHarness(vf.Harness[vf.HarnessConfig]):
    """One chat completion per turn, made in this process.

    The writer has no tools. verifiers' own plain harness would install a program and start it
    anew for every turn.
    """

    APPENDS_SYSTEM_PROMPT = True
    SUPPORTS_RESUME = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace[Any],
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        system, prompt = self.resolve_prompt(data)
        chat: vf.Messages = [vf.SystemMessage(content=system)] if system else []
        chat += [vf.UserMessage(content=prompt)] if isinstance(prompt, str) else prompt or []
        messages: list[Any] = [message_to_wire(message) for message in chat]
        http = httpx.AsyncClient(verify=_TLS, trust_env=False)
        # `endpoint` is verifiers' recording proxy, which adds the sampling settings.
        async with AsyncOpenAI(
            base_url=endpoint, api_key=secret, timeout=None, http_client=http
        ) as client:
            await client.chat.completions.create(model=ctx.model, messages=messages)
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")

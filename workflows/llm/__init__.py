"""The `openai` reader, for any endpoint that speaks Chat Completions."""

from corrigenda.workflows.llm.chat import Chat
from corrigenda.workflows.llm.failures import TokenCapError
from corrigenda.workflows.llm.reader import OpenAIReader
from corrigenda.workflows.llm.settings import LLMSettings

__all__ = ["Chat", "LLMSettings", "OpenAIReader", "TokenCapError"]

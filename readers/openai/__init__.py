"""The `openai` reader, for any endpoint that speaks Chat Completions."""

from corrigenda.readers.openai.chat import Chat
from corrigenda.readers.openai.failures import TokenCapError
from corrigenda.readers.openai.reader import OpenAIReader
from corrigenda.readers.openai.settings import LLMSettings

__all__ = ["Chat", "LLMSettings", "OpenAIReader", "TokenCapError"]

"""Whether a name is that of a well-known AI assistant or model.

Verdicts depend on these lists, so changing them changes the rules.
"""

import re
from functools import lru_cache

_MAKERS = (
    "openai|open ai|anthropic|google|deepmind|microsoft(?: 365)?|github|meta|facebook|xai|x ai"
    "|alibaba|baidu|moonshot|amazon|aws|cohere|ibm|mistralai|mistral ai"
)
# Names that only an assistant has, whatever follows them.
_ASSISTANTS = (
    "chat ?gpt(?: generative pre ?trained transformer)?"
    "|gpt ?\\d\\w*|gpt oss|copilot|perplexity|deepseek|grok|qwen\\d*|mixtral|codestral"
    "|chatglm|doubao|notebooklm|(?:bing|le|hugging) ?chat|bing copilot|ai (?:overviews?|mode"
    "|assistant|chatbot|model)|chatbot|(?:large )?language model|chat\\.openai\\.com"
    "|claude\\.ai|gemini\\.google\\.com|meta\\.ai|chat\\.mistral\\.ai|文心一言|通义千问"
)
_VERSION = r"[vkr]?\d{1,3}(?!\d)\S*"
# People and things have these names too. Each needs its maker, or one of these after it.
_MODELS = {
    "claude": ("anthropic", f"{_VERSION}|opus|sonnet|haiku|instant|code|pro"),
    "gemini": ("google|deepmind", f"{_VERSION}|pro|flash|ultra|nano|advanced|deep research"),
    "llama": ("meta|facebook", f"{_VERSION}|chat|instruct"),
    "mistral": ("mistralai|mistral ai", f"{_VERSION}|large|medium|small|nemo|le chat"),
    "gemma": ("google|deepmind", r"\d\S* \d+b"),
    "bard": ("google", "chatbot"),
    "bing": ("microsoft", "chatbot"),
    "phi": ("microsoft", r"\d\S* (?:mini|small|medium)"),
    "kimi": ("moonshot", r"k\d\S*|chat"),
    "ernie": ("baidu", r"bot|\d\.\d"),
    "nova": ("amazon|aws", "micro|lite|premier"),
    "command": ("cohere", r"r\+?"),
    "o[1-9]": ("openai|open ai", "mini|preview|pro"),
    "(?:gpt|codex|deep research)": ("openai|open ai", "cli"),
}
_NAME = re.compile(
    "|".join(
        [
            rf"(?:(?:{_MAKERS}|an?|the) )*(?:{_ASSISTANTS})(?!\w).{{0,30}}",
            *(
                rf"(?:(?:{maker})(?: ai)? )+{model}(?![a-z]).{{0,30}}"
                rf"|{model}(?: ?(?:{after})(?!\w).{{0,30}}"
                rf"| (?:by |from )?(?:{maker})(?: ai)?(?: \d+)?)"
                for model, (maker, after) in _MODELS.items()
            ),
        ]
    )
)
# Only in capitals, since Ai is a family name.
_CALLED_AI = re.compile(
    r"(?i:meta|bing|claude|gemini|llama|mistral|bard|kimi|google)[ -]AI\b.{0,20}"
)
_LONGEST = 80


@lru_cache(maxsize=100_000)
def is_assistant(name: str) -> bool:
    """Whether it names an AI, as "Claude 3" does. "Claude" alone may be a person."""
    if len(name) > _LONGEST:
        return False
    words = " ".join(re.sub(r"['’]s\b|[-‐‑–_/:,()\[\]]", " ", name.casefold()).split())
    is_called_ai = _CALLED_AI.fullmatch(name) or words in ("meta ai", "claude ai", "gemini ai")
    return bool(is_called_ai or _NAME.fullmatch(words))

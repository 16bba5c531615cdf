"""What an operator may set. The command line imports this, so it imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graph_kb import ClaimComparer
    from graph_kb.results import EntailmentModel


@dataclass(frozen=True, kw_only=True)
class Settings:
    # Until the store has tokens of its own, this secret signs in the local admin.
    run_token: str | None = field(default=None, repr=False)
    # For the demo: until the store has tokens, any caller on this machine is the local admin.
    is_open: bool = False
    public_read: bool = False
    cors_origins: Sequence[str] = ()
    # The sub-path under which a proxy shows the server, such as /kb.
    root_path: str = ""
    max_body_bytes: int = 32 * 2**20
    max_depth: int = 20
    max_aliases: int = 50
    max_tokens: int = 3_000
    max_cost: int = 500_000
    max_rows: int = 100_000
    max_answer_bytes: int = 64 * 2**20
    max_page_size: int = 1_000
    request_seconds: float = 30
    lock_seconds: float = 20
    writes_per_minute: int = 600
    max_subscriptions: int = 20
    poll_seconds: float = 0.25
    # The entailment model that suggests stances and pairs of claims, and advises `trace`.
    model_name: str | None = None
    # The model that finds the claims for it to compare.
    embeddings_name: str | None = None

    @property
    def model(self) -> "EntailmentModel | None":
        return _loaded(self.model_name) if self.model_name else None

    @property
    def comparer(self) -> "ClaimComparer | None":
        """One for the process, so that every request gains from what it remembers."""
        return _comparer(self.model_name, self.embeddings_name) if self.model_name else None

    @property
    def default_page_size(self) -> int:
        return min(100, self.max_page_size)


@cache
def _loaded(name: str) -> "EntailmentModel":
    from graph_kb import load_model

    return load_model(name)


@cache
def _comparer(model: str, embeddings: str | None) -> "ClaimComparer":
    from graph_kb import ClaimComparer

    return ClaimComparer(_loaded(model), embeddings)

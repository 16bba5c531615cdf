"""Search, context packs and answer tracing."""

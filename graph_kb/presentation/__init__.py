"""How results are shown, for the engine and the interfaces alike: words, tables and markup."""

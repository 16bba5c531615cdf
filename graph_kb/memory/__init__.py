"""An assistant's memory: conversations that grow, and claims remembered from them."""

"""The GraphQL schema, and the one way to run an operation against it."""

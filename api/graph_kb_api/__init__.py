"""Every way in to graph-kb: the command line, GraphQL over HTTP and the explorer."""

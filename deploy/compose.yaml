# Neo4j and two API replicas. See docs/operating.md.
name: graph-kb

x-store: &store
  GRAPH_KB_DB: bolt://neo4j:7687
  NEO4J_USERNAME: neo4j
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set it to the output of openssl rand -hex 32}

x-graph-kb: &graph-kb
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

# A replica's probe is the image's HEALTHCHECK, which asks /ready.
x-api: &api
  <<: *graph-kb
  environment:
    <<: *store
    GRAPH_KB_PUBLIC_READ: ${GRAPH_KB_PUBLIC_READ:-false}
    GRAPH_KB_ROOT_PATH: ${GRAPH_KB_ROOT_PATH:-}
    # A proxy on the host reaches a replica from Docker's network, whose address is private.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
    GRAPH_KB_WORKERS: ${GRAPH_KB_WORKERS:-1}
  depends_on:
    first-token:
      condition: service_completed_successfully
  restart: unless-stopped
  # Longer than the 30 seconds that the server gives to requests in flight.
  stop_grace_period: 40s

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it to the output of openssl rand -hex 32}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_http_enabled: "false"
      NEO4J_server_memory_heap_max__size: ${NEO4J_HEAP:-2G}
    volumes:
      - neo4j:/data
    healthcheck:
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"
      interval: 10s
      timeout: 10s
      retries: 6
      start_period: 60s
    restart: unless-stopped

  # Creates the store and its first admin token. Running it again changes nothing.
  first-token:
    <<: *graph-kb
    command: [token, create, admin, --role, admin, --secret-from, GRAPH_KB_ADMIN_TOKEN]
    environment:
      <<: *store
      GRAPH_KB_ADMIN_TOKEN: ${GRAPH_KB_ADMIN_TOKEN:?set it to the output of openssl rand -hex 32}
    healthcheck:
      disable: true
    depends_on:
      neo4j:
        condition: service_healthy

  api-1:
    <<: *api
    ports: ["127.0.0.1:8001:8000"]

  api-2:
    <<: *api
    ports: ["127.0.0.1:8002:8000"]

volumes:
  neo4j:

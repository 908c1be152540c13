# Belfry with PostgreSQL and a Temporal server. See "In containers" in docs/operations.md.
name: belfry

x-password: &password ${POSTGRES_PASSWORD:?put one in .env, such as the output of openssl rand -hex 24}

services:
  belfry:
    build: .
    init: true
    restart: unless-stopped
    environment:
      BELFRY_DATABASE_URL: postgres://belfry:${POSTGRES_PASSWORD}@postgres/belfry
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: belfry
    # Belfry has no TLS. Put a proxy in front before you publish it more widely.
    ports: ["127.0.0.1:8722:8722"]
    volumes: ["home:/home/node"]
    depends_on:
      temporal-namespace: { condition: service_completed_successfully }

  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: belfry
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that prepares a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=belfry]
      interval: 5s
      start_period: 1m

  # Makes Temporal's two databases, or brings them up to this version.
  temporal-schema:
    image: &tools temporalio/admin-tools:1.31.0
    environment:
      SQL_PASSWORD: *password
    entrypoint: [sh, -ec]
    command:
      - |
        prepare() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u belfry --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        prepare temporal temporal
        prepare temporal_visibility visibility
    depends_on:
      postgres: { condition: service_healthy }

  # It has no authentication, so its port is not published.
  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: belfry
      POSTGRES_PWD: *password
      # Its four services each have a pool, and together they must stay below PostgreSQL's 100 connections.
      SQL_MAX_CONNS: "10"
      SQL_VIS_MAX_CONNS: "4"
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/dynamic.yaml
    configs:
      - { source: temporal, target: /etc/temporal/dynamic.yaml }
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 5s
      start_period: 2m
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  # Makes the namespace and its search attributes. A new namespace takes some seconds to be known.
  temporal-namespace:
    image: *tools
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: belfry
    entrypoint: [sh, -ec]
    command:
      - |
        prepare() {
          temporal operator namespace describe --namespace belfry >/dev/null 2>&1 ||
            temporal operator namespace create --namespace belfry --retention 720h || return
          for name in BelfryKind BelfryChat BelfryJob; do
            temporal operator search-attribute create --name $$name --type Keyword || return
          done
        }
        for _ in $$(seq 20); do prepare && exit; sleep 3; done
        exit 1
    depends_on:
      temporal: { condition: service_healthy }

  # Temporal's Web UI has no login, and can answer approvals. Start it with: docker compose --profile ui up -d
  temporal-ui:
    image: temporalio/ui:2.49.1
    profiles: [ui]
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: belfry
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: { condition: service_healthy }

configs:
  temporal:
    # By default, a timer may fire a second late.
    content: |
      history.timerProcessorMaxTimeShift:
        - value: 10ms

volumes:
  home:
  postgres:

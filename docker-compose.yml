# Needs three secrets in .env: see docs/machines.md.
x-vigil: &vigil
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 80s
  environment:
    DATABASE_URL: postgres://vigil:${POSTGRES_PASSWORD:?set it in .env}@postgres/vigil
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
    VIGIL_SECRET_KEY: ${VIGIL_SECRET_KEY:?set it in .env}
    VIGIL_PUBLIC_URL: ${VIGIL_PUBLIC_URL:-http://localhost:7420}
    VIGIL_METRICS_TOKEN: ${VIGIL_METRICS_TOKEN:-}
    VIGIL_LOG_LEVEL: info
  healthcheck:
    test:
      [
        CMD,
        node,
        -e,
        "fetch('http://127.0.0.1:7420/api/health').then((reply) => process.exit(reply.ok ? 0 : 1))",
      ]
    interval: 10s
    start_period: 60s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  postgres:
    image: postgres:18
    user: postgres
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: vigil
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=vigil]
      interval: 5s

  # It keeps nothing, since every job can be made again from Postgres.
  redis:
    image: redis:8
    user: redis
    restart: unless-stopped
    command:
      [sh, -c, 'exec redis-server --save "" --maxmemory-policy noeviction --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  control:
    <<: *vigil
    command: [start, --roles=none, --host=0.0.0.0]
    ports: ['127.0.0.1:7420:7420']
    volumes: [control:/data]

  # Each worker needs a volume of its own.
  desks:
    <<: *vigil
    command: [worker, '--roles=desk,trader,risk', --host=0.0.0.0, --port=7420]
    volumes: [desks:/data]

  agents:
    <<: *vigil
    command: [worker, --roles=all, --host=0.0.0.0, --port=7420, --drain=60]
    volumes: [agents:/data]

volumes:
  postgres:
  control:
  desks:
  agents:

# Untested: `docker compose config` accepts this file, but it has never been run.
#   POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up
name: newsrec

services:
  newsrec:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:8000:8000
    environment:
      NEWSREC_DATABASE_URL: postgresql://newsrec:${POSTGRES_PASSWORD:?use letters and digits}@postgres/newsrec
      NEWSREC_MONGO_URL: mongodb://mongodb/newsrec
      NEWSREC_REDIS_URL: redis://redis
      NEWSREC_PUBLIC_URL: ${NEWSREC_PUBLIC_URL:-}
      NEWSREC_TRUSTED_PROXIES: ${NEWSREC_TRUSTED_PROXIES:-}
    volumes:
      - newsrec:/var/lib/newsrec
    depends_on:
      mongodb: { condition: service_healthy }
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  # The stores publish no port, so only these containers and their host reach them.
  mongodb:
    image: mongo:8.0
    restart: unless-stopped
    environment:
      # The image's own value is 0, with which MongoDB exits on some kernels from Linux 6.19 on.
      GLIBC_TUNABLES: glibc.pthread.rseq=1
    volumes:
      - mongodb:/data/db
    healthcheck:
      test: [CMD, mongosh, --quiet, --eval, "db.adminCommand('ping')"]
      interval: 10s
      start_period: 1m

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: newsrec
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?use letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=newsrec]
      interval: 10s
      start_period: 1m

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes"]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep PONG]
      interval: 10s
      start_period: 1m

volumes:
  mongodb:
  newsrec:
  postgres:
  redis:

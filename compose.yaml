# See docs/operating.md. The secrets come from a .env file, and nothing starts without them.
name: planewatch

x-planewatch: &planewatch
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - {path: .env, required: false}
  environment:
    DATABASE_URL: postgres://planewatch:${POSTGRES_PASSWORD:?Put it in .env}@postgres/planewatch
    REDIS_URL: redis://redis:6379/0
    PLANEWATCH_SECRET_KEY: ${PLANEWATCH_SECRET_KEY:?Put it in .env}
    PLANEWATCH_SITE_URL: ${PLANEWATCH_SITE_URL:?Put it in .env}
    PLANEWATCH_HTTPS_ONLY: ${PLANEWATCH_HTTPS_ONLY:-1}
    # A proxy on the host appears with the address of Docker's gateway. The port is published on loopback only.
    PLANEWATCH_TRUSTED_PROXIES: ${PLANEWATCH_TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
    PLANEWATCH_PULSE_FILE: /tmp/planewatch-pulse
    PLANEWATCH_LOG_FORMAT: json
    PLANEWATCH_LOG_LEVEL: ${PLANEWATCH_LOG_LEVEL:-INFO}
  volumes:
    - data:/var/lib/planewatch
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-looping: &looping
  test: [CMD, planewatch, alive]
  interval: 30s
  start_period: 30s

services:
  migrate:
    <<: *planewatch
    command: [planewatch, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *planewatch
    command: [planewatch, web, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *planewatch
    command: [planewatch, worker, --queue, uploads]
    healthcheck: *looping

  live-worker:
    <<: *planewatch
    command: [planewatch, worker, --queue, live, --concurrency, "2"]
    healthcheck: *looping

  scheduler:
    <<: *planewatch
    command: [planewatch, scheduler]
    healthcheck: *looping

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: planewatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets the database up first listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, planewatch]
      interval: 5s
      retries: 20

  # It holds only hints, so it needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:

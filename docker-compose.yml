# Meldhouse on PostgreSQL and Redis. docs/docker.md explains it.
name: meldhouse

x-meldhouse: &meldhouse
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    # The password stays out of the URL, where some characters would need escaping.
    DATABASE_URL: postgresql://meldhouse@postgres:5432/meldhouse
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env, as docs/docker.md shows}
    REDIS_URL: redis://redis:6379/0
    MELDHOUSE_DATA_DIR: /data
    MELDHOUSE_LOG_FORMAT: ${MELDHOUSE_LOG_FORMAT:-json}
    MELDHOUSE_WEB_PROCESSES: ${MELDHOUSE_WEB_PROCESSES:-4}
  volumes:
    - data:/data # The generated secret key.
  depends_on:
    migrations:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-often: &often
  interval: 10s
  timeout: 5s
  start_period: 30s

# A worker can be up and yet consume nothing, so health is whether deadlines were swept lately.
x-clock-is-running: &clock-is-running
  <<: *often
  test:
    - CMD
    - python
    - -c
    - |
      import http.client, json, sys
      web = http.client.HTTPConnection("web:8000")
      web.request("GET", "/readyz", headers={"Host": "localhost"})
      sys.exit(not json.load(web.getresponse())["clock"])

services:
  migrations:
    <<: *meldhouse
    command: [meldhouse, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *meldhouse
    command: [meldhouse, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:${MELDHOUSE_PORT:-8000}:8000
    healthcheck:
      <<: *often
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, sys
          web = http.client.HTTPConnection("localhost:8000")
          web.request("GET", "/readyz")
          sys.exit(web.getresponse().status != 200)

  clocks:
    <<: *meldhouse
    command: [meldhouse, worker, clocks]
    healthcheck: *clock-is-running

  chores:
    <<: *meldhouse
    command: [meldhouse, worker, chores, --without-reviews]
    healthcheck:
      <<: *often
      test:
        - CMD
        - python
        - -c
        - |
          import os, psycopg, sys
          lately = "SELECT 1 FROM common_pulse WHERE part = 'chores' AND at > now() - interval '15 s'"
          with psycopg.connect(os.environ["DATABASE_URL"]) as database:
              sys.exit(not database.execute(lately).fetchone())

  # In a container of its own, since a process's priority counts only within its container.
  reviews:
    <<: *meldhouse
    command: [meldhouse, worker, reviews]
    cpu_shares: 16

  beat:
    <<: *meldhouse
    command: [meldhouse, beat]
    healthcheck: *clock-is-running

  postgres:
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: meldhouse
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *often
      interval: 2s
      # Over TCP, because the server that first creates the database listens on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, meldhouse]

  redis:
    image: redis:7
    # Nothing in Redis needs to outlive it, but nothing may be dropped while it runs.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    restart: unless-stopped
    healthcheck:
      <<: *often
      interval: 2s
      test: [CMD, redis-cli, ping]

volumes:
  data:
  postgres:

name: branchrank

x-branchrank: &branchrank
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  # Without a limit, each would plan on three quarters of the whole host.
  mem_limit: ${BRANCHRANK_CONTAINER_MEMORY:-4g}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/var/lib/branchrank"]
  depends_on:
    redis: { condition: service_healthy }

x-shared: &shared
  BRANCHRANK_REDIS_URL: redis://redis:6379
  BRANCHRANK_DASK_SCHEDULER: ${BRANCHRANK_DASK_SCHEDULER:-}

# Dask runs whatever code it is sent, so only the workers can reach it.
x-dask: &dask
  <<: *branchrank
  profiles: [cluster]
  depends_on: {}
  mem_limit: ${BRANCHRANK_DASK_MEMORY:-8g}
  healthcheck: { disable: true }
  networks: [cluster]

services:
  api:
    <<: *branchrank
    command: [serve, --workers, "0"]
    environment:
      <<: *shared
      BRANCHRANK_API_KEYS: ${BRANCHRANK_API_KEYS:?give one or more keys, separated by commas}
      BRANCHRANK_READ_KEYS: ${BRANCHRANK_READ_KEYS:-}
    ports: ["${BRANCHRANK_PUBLISH:-127.0.0.1:8000}:8000"]
    networks: [default, queue]

  # For more: docker compose up --scale worker=4
  worker:
    <<: *branchrank
    command: [worker, --workers, "1"]
    environment:
      <<: *shared
    scale: 2
    healthcheck: { disable: true } # the image's check asks the API
    networks: [queue, cluster]

  # Without --host, Dask would probe an outside address to learn its own.
  scheduler:
    <<: *dask
    entrypoint: [dask, scheduler]
    command: --host scheduler --port 8786 --no-dashboard --dashboard-address 127.0.0.1:0
    volumes: []

  dask-worker:
    <<: *dask
    entrypoint: [sh, -c]
    command:
      - >-
        exec dask worker tcp://scheduler:8786 --host "$$(hostname -i)" --no-nanny --memory-limit 0
        --no-dashboard --dashboard-address 127.0.0.1:0
    scale: 2
    depends_on: [scheduler]

  # Holds only what can be rebuilt from the data volume, so it saves nothing.
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
    networks: [queue]

networks:
  queue:
    internal: true
  cluster:
    internal: true

volumes:
  data:

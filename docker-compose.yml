name: branchrank

x-branchrank: &branchrank
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/var/lib/branchrank"]
  depends_on:
    redis: { condition: service_healthy }

services:
  api:
    <<: *branchrank
    command: [serve, --workers, "0"]
    environment:
      BRANCHRANK_REDIS_URL: redis://redis:6379
      BRANCHRANK_API_KEYS: ${BRANCHRANK_API_KEYS:?give one or more keys, separated by commas}
    ports: ["${BRANCHRANK_PUBLISH:-127.0.0.1:8000}:8000"]
    networks: [default, queue]

  # For more: docker compose up --scale worker=4
  worker:
    <<: *branchrank
    command: [worker, --workers, "1"]
    environment:
      BRANCHRANK_REDIS_URL: redis://redis:6379
    scale: 2
    healthcheck: { disable: true } # the image's check asks the API
    networks: [queue]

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

volumes:
  data:

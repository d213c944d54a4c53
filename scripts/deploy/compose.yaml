# Pulseboard with its private Redis, for a reverse proxy on the host to forward to.
# From the repository's root: docker compose -f scripts/deploy/compose.yaml up -d
name: pulseboard

services:
  pulseboard:
    build:
      context: ../..
      dockerfile: scripts/deploy/Dockerfile
    restart: unless-stopped
    init: true
    ports:
      - 127.0.0.1:8080:8080
    environment:
      # The host's proxy arrives from the gateway below. Without this, all players share one address's limits.
      PULSEBOARD_TRUSTED_PROXIES: 172.30.80.1/32
    volumes:
      - data:/data
    ulimits:
      nofile: 262144
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp] # a large CSV export is sorted there
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.80.0/24
          gateway: 172.30.80.1

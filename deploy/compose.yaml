name: parlour

services:
  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN:?Set DOMAIN to this server's name, such as parlour.example.org}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  parlour:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    # They share one loopback, which is the only place that Parlour listens on or takes a client's address from.
    network_mode: service:caddy
    depends_on:
      caddy: { condition: service_started, restart: true }
    environment:
      PARLOUR_PUBLIC_URL: https://${DOMAIN}
    volumes:
      - games:/data

volumes:
  certificates:
  games:

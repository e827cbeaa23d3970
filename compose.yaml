# cp .env.example .env, fill it in, then: docker compose up --build
services:
  desk:
    build: .
    image: mcp-ticket-demo:compose
    env_file: .env
    environment:
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?set it in .env}
      ALLOWED_HOSTS: ${ALLOWED_HOSTS:-localhost}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - tickets:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    restart: unless-stopped

volumes:
  tickets:

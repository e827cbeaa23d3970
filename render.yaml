# A Render blueprint: see docs/deploying.md. A free service has no disk, so the tickets are in PostgreSQL.
services:
  - type: web
    name: mcp-ticket-demo
    runtime: docker
    plan: free
    healthCheckPath: /health
    envVars:
      - key: AUTH_MODE
        value: write
      - key: ADMIN_USER
        value: admin
      - key: ADMIN_PASSWORD
        generateValue: true
      - key: API_KEY
        generateValue: true
      - key: API_KEY_SCOPES
        value: read,write,pii
      - key: DATABASE_URL
        fromDatabase:
          name: mcp-ticket-demo-db
          property: connectionString

databases:
  - name: mcp-ticket-demo-db
    plan: free
    ipAllowList: [] # only Render's own network may connect

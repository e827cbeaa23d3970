version: "2"

run:
  build-tags: [e2e] # so that what only the tests build is linted too

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - depguard
    - errorlint
    - gocritic
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - (*os.Process).Release
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point down: cli, ui → app → diagnose → ideconfig, runtime. See docs/architecture.md.
    depguard:
      rules:
        fyne-only-in-ui:
          files: ["!**/app/ui/**"]
          deny: [{ pkg: fyne.io, desc: only app/ui draws }]
        server-only-over-the-wire:
          files: ["!${base-path}/server/**", "!**/app/cli/{serve,store}.go", "!$test"]
          list-mode: lax
          allow: [mcpdesk/server/demo]
          deny: [{ pkg: mcpdesk/server, desc: only the serve and store commands import the server }]
        views-are-leaves:
          files: ["${base-path}/app/**"]
          deny:
            - { pkg: mcpdesk/app/cli, desc: only main imports a view }
            - { pkg: mcpdesk/app/ui$, desc: only main imports a view }
        below-app:
          files: ["${base-path}/{assets,diagnose,ideconfig,runtime,server}/**"]
          deny: [{ pkg: mcpdesk/app, desc: imports point down }]
        services-below-assembly:
          files: ["${base-path}/app/*/**", "!${base-path}/app/{cli,ui,internal/apptest}/**", "!$test"]
          deny: [{ pkg: mcpdesk/app$, desc: only a face imports the assembly }]
        general-services-know-no-tickets:
          files: ["${base-path}/app/{bridge,edits,lessons,servers,traffic,workbench}/**"]
          deny:
            - { pkg: mcpdesk/app/tickets, desc: the ticket server is one server among others }
            - { pkg: mcpdesk/diagnose/ticket, desc: the ticket server is one server among others }
            - { pkg: mcpdesk/runtime/ticketapi, desc: the ticket server is one server among others }
        diagnose-knows-no-tickets:
          files: ["${base-path}/diagnose/*.go", "${base-path}/runtime/{client,launch,proxy,wire}/**"]
          deny:
            - { pkg: mcpdesk/diagnose/ticket, desc: the ticket server's checks are handed in as a BuiltIn }
            - { pkg: mcpdesk/runtime/ticketapi, desc: the ticket server's checks are handed in as a BuiltIn }
        below-diagnose:
          files: ["${base-path}/{assets,ideconfig,runtime,server}/**"]
          deny: [{ pkg: mcpdesk/diagnose, desc: imports point down }]
        beside-runtime:
          files: ["${base-path}/{ideconfig,server}/**"]
          list-mode: lax
          allow: [mcpdesk/runtime/lines, mcpdesk/runtime/redact, mcpdesk/runtime/wait]
          deny: [{ pkg: mcpdesk/runtime, desc: only the line reader and the masker and the wait loop are for everyone }]
        apart-from-ideconfig:
          # An entry becomes a process in launch, and a target in client. The page of set-ups shows entries as register spells them.
          files: ["${base-path}/{runtime,server}/**", "!${base-path}/runtime/{client,launch}/**", "!**/server/web/clients.go"]
          deny: [{ pkg: mcpdesk/ideconfig$, desc: only the table of editors is for everyone }]
        one-wire:
          files: ["!${base-path}/runtime/wire/**", "!${base-path}/server/**", "!$test"]
          deny:
            - { pkg: github.com/mark3labs/mcp-go/client, desc: runtime/client is the one MCP client }
            - { pkg: github.com/tmaxmax/go-sse, desc: only runtime/wire knows a transport }
        no-test-helpers:
          files: ["!$test"]
          deny: [{ pkg: net/http/httptest, desc: it is for tests }]
        leaves:
          files: ["${base-path}/{assets,ideconfig/editors,server/demo}/**"]
          deny: [{ pkg: mcpdesk/, desc: a leaf imports nothing of ours }]
        rules-know-no-plumbing:
          files: ["${base-path}/server/{desk,auth,events}/**", "!$test"]
          deny:
            - { pkg: github.com/mark3labs/mcp-go, desc: the rules know no MCP }
            - { pkg: net/http, desc: the rules know no HTTP }
            - { pkg: database/sql, desc: the rules know no SQL }
            - { pkg: mcpdesk/server/store, desc: the rules know no SQL }
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: _test\.go, linters: [noctx] }

formatters:
  enable: [gofumpt, goimports]
  settings:
    gofumpt:
      module-path: mcpdesk
    goimports:
      local-prefixes: [mcpdesk]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

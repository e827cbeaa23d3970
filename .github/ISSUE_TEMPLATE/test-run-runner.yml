name: Test run (runner)
description: Run steps of the ticket server's suite on one self-hosted runner. For collaborators only.
title: "[Test run] "
body:
  - type: dropdown
    id: version
    attributes:
      label: Template Version
      options: ["1"]
      default: 0
    validations:
      required: true
  - type: input
    id: runner
    attributes:
      label: Target Runner
      description: The name of a self-hosted runner, which must also be one of its labels.
    validations:
      required: true
  - type: input
    id: ref
    attributes:
      label: Branch / Tag / Commit
      description: Leave it empty for the default branch.
  - type: dropdown
    id: mode
    attributes:
      label: MCP Server Mode
      options: [runner]
      default: 0
    validations:
      required: true
  - type: checkboxes
    id: setup
    attributes:
      label: Setup Tools Checklist
      description: Tick in only one of the three lists.
      options:
        - label: check-version
        - label: check-schemas
  - type: checkboxes
    id: test
    attributes:
      label: Test Tools Checklist
      description: Reading, commenting and closing need create-ticket.
      options:
        - label: ping
        - label: ping-store
        - label: create-ticket
        - label: read-ticket
        - label: comment-on-ticket
        - label: close-ticket
        - label: refuse-unknown-ticket
  - type: checkboxes
    id: log
    attributes:
      label: Log Tools Checklist
      description: Each result goes to a log in the uploaded results.
      options:
        - label: snapshot
        - label: error-summary

# scripts/package runs nfpm in the folder that the .tar.gz is made from, so that both hold the same files.
name: mcpdesk
version: ${VERSION}
arch: ${ARCH}
section: devel
maintainer: ${MAINTAINER}
license: MIT
priority: optional
homepage: ${HOMEPAGE}
description: |
  see, change, prove and watch the MCP servers in every editor
  MCP Desk shows every Model Context Protocol server of every installed editor
  in one grid. It adds, edits and switches servers in all editors at once, with
  undo, names the cause of a failed connection, and records what editors and
  servers exchange. It has a window, a tray menu and a command line.
  .
  It also carries a support-ticket server, to demonstrate and teach with.
depends:
  - libc6 (>= ${GLIBC})
  - libgl1
  - libx11-6
  - libxcursor1
  - libxi6
  - libxinerama1
  - libxrandr2
  - libxxf86vm1
recommends: [xdg-utils, xclip | wl-clipboard]
suggests: [podman | docker.io]
contents:
  - { src: ., dst: /usr, type: tree }

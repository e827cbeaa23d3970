# scripts/package runs nfpm in the folder that the .tar.gz is made from, so that both hold the same files.
name: mcpdesk
version: ${VERSION}
arch: ${ARCH}
section: devel
maintainer: ${MAINTAINER}
license: MIT
description: |
  get an MCP server working in your editors, and prove it
  A window, a tray menu and a command line that run a support-ticket MCP
  server, register it or any other with your editors, and name the cause of a
  failed connection.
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

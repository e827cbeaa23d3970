# For hosts that build from source. The app makes the same image by itself, with no registry.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags -s -o /rootfs/mcpdesk . \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /rootfs/etc/ssl/cert.pem \
 && mkdir /data

FROM scratch
COPY --from=build /rootfs /
COPY --from=build --chown=65532:65532 /data /data
LABEL app.mcpdesk=server
USER 65532:65532
ENV HOST=0.0.0.0 MCPDESK_HOME=/data TMPDIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s CMD ["/mcpdesk", "status", "--url", "http://127.0.0.1:8080"]
ENTRYPOINT ["/mcpdesk"]
CMD ["serve", "--http"]

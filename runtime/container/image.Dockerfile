FROM scratch
COPY rootfs /
COPY --chown=65532:65532 data /data
LABEL app.mcpdesk=server
USER 65532:65532
ENV HOST=0.0.0.0 MCPDESK_HOME=/data TMPDIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s CMD ["/mcpdesk", "status", "--url", "http://127.0.0.1:8080"]
ENTRYPOINT ["/mcpdesk"]
CMD ["serve", "--http"]

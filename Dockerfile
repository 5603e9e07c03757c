FROM python:3.11-slim AS base
ENV PATH=/opt/branchrank/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/branchrank

FROM base AS build
WORKDIR /usr/src/branchrank
COPY pyproject.toml constraints.txt README.md ./
COPY app app
RUN python -m venv /opt/branchrank
RUN pip install --no-cache-dir --constraint constraints.txt '.[s3,cluster]'
RUN python -m branchrank.precompile

FROM base
RUN useradd --uid 10001 --no-create-home branchrank
RUN install --directory --owner branchrank /var/lib/branchrank
COPY --from=build /opt/branchrank /opt/branchrank
# Writable, because another model of CPU compiles the kernels again for itself.
COPY --from=build --chown=branchrank /var/cache/branchrank /var/cache/branchrank
USER 10001
ENV BRANCHRANK_HOST=0.0.0.0 \
    BRANCHRANK_PORT=8000 \
    BRANCHRANK_DATA_DIR=/var/lib/branchrank
VOLUME /var/lib/branchrank
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s CMD ["python", "-c", \
    "import http.client, os; server = http.client.HTTPConnection('127.0.0.1', os.environ['BRANCHRANK_PORT']); server.request('GET', '/healthz'); assert server.getresponse().status == 200"]
ENTRYPOINT ["branchrank"]
CMD ["serve"]

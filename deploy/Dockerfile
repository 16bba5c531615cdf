# Build from the repository's root: docker build -f deploy/Dockerfile -t graph-kb .
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml README.md constraints.txt ./
COPY graph_kb graph_kb
COPY api api
COPY schema schema
COPY docs/glossary.md docs/glossary.md
RUN python -m venv /opt/graph-kb \
    && /opt/graph-kb/bin/pip install --no-cache-dir --constraint constraints.txt \
        ".[documents,bibliography,prov]"

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home graph-kb && install -d -o graph-kb /data
COPY --from=build /opt/graph-kb /opt/graph-kb
ENV PATH=/opt/graph-kb/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    GRAPH_KB_DB=/data/graph-kb.db \
    GRAPH_KB_HOST=0.0.0.0
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/ready', timeout=4)"]
ENTRYPOINT ["graph-kb"]
CMD ["serve"]

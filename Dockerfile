FROM python:3.11-slim
RUN apt-get update && apt-get install --yes --no-install-recommends git && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir "/source[postgres]" && rm -r /source && useradd --uid 1000 --create-home provenance
USER provenance
# Mount the chronicle here.
WORKDIR /chronicle
HEALTHCHECK --interval=15m --start-period=1h CMD ["provenance", "status"]
ENTRYPOINT ["provenance"]
CMD ["daemon", "--log-format", "json"]

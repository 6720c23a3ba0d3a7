# Untested: this image has never been built. From the clone's root:
#   docker build -f deploy/Dockerfile -t newsrec .
FROM python:3.11-slim-bookworm

# LightGBM needs it.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src/
RUN pip install --no-cache-dir --no-deps /src

RUN useradd --system --create-home --home-dir /var/lib/newsrec newsrec
USER newsrec
WORKDIR /var/lib/newsrec
VOLUME /var/lib/newsrec
ENV NEWSREC_HOME=/var/lib/newsrec/site NEWSREC_HOST=0.0.0.0

EXPOSE 8000
HEALTHCHECK --start-period=3m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["newsrec"]
CMD ["up"]

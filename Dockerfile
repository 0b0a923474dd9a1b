FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir "/src[postgresql]" && rm -r /src && useradd --create-home mqmkit \
    && install -d -o mqmkit -m 700 /home/mqmkit/.cache
USER mqmkit
WORKDIR /home/mqmkit
EXPOSE 8765
ENTRYPOINT ["mqmkit"]

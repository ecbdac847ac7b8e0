FROM python:3.12-slim
RUN useradd --create-home parlour && install -d -o parlour /app /data
WORKDIR /app

COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt

# The compiled kernels are kept beside the source, so the user must own it.
USER parlour
COPY --chown=parlour core core
COPY --chown=parlour pages pages
COPY --chown=parlour .streamlit .streamlit
COPY --chown=parlour parlour.py streamlit_app.py ./
RUN ["python", "-m", "core.solving.warm"]

ENV PARLOUR_DATABASE_URL=sqlite:////data/parlour.db
VOLUME /data
CMD ["python", "parlour.py", "host"]

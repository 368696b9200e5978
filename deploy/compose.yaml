# docker compose -f deploy/compose.yaml up -d --build
services:
  elbo-lab:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      # This machine only, unless ELBO_LAB_ADDRESS=0.0.0.0 opens it to the network.
      - "${ELBO_LAB_ADDRESS:-127.0.0.1}:8501:8501"
    environment:
      ELBO_LAB_PRESENTER_KEY: ${ELBO_LAB_PRESENTER_KEY:-}
    volumes:
      # The folder that holds course.toml and its saved runs, if you have any.
      - ${ELBO_LAB_COURSE_FOLDER:-./course}:/course:ro
    init: true
    restart: unless-stopped
    mem_limit: 2g
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

# One image serves every game and every player. The service's name fills {{SPILLOVER_IMAGE}} in the templates.
services:
  spillover:
    image: spillover:latest
    platform: linux/amd64
    build:
      context: ..
      dockerfile: hosting/Dockerfile

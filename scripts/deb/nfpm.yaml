# The .deb. scripts/release sets VERSION, ARCH and BINARY.
name: pulseboard
version: ${VERSION}
arch: ${ARCH}
section: net
maintainer: The Pulseboard authors <pulseboard@localhost>
license: MIT
description: |-
  live leaderboards and online presence for browser games
  One server that gives a game live leaderboards and a true list of who is
  online. It runs a private Redis, or uses one that you name.
depends:
  - adduser
  - redis-server (>= 5:7.0) | valkey-server
recommends:
  - ca-certificates
suggests:
  - nginx

contents:
  - src: ${BINARY}
    dst: /usr/bin/pulseboard
    expand: true
  - src: scripts/deploy/pulseboard.service
    dst: /lib/systemd/system/pulseboard.service
  - src: scripts/deb/default
    dst: /etc/default/pulseboard
    type: config|noreplace
    file_info:
      mode: 0600 # it may come to hold a Redis password
  - src: scripts/deploy/nginx.conf
    dst: /usr/share/pulseboard/nginx.conf
  - src: scripts/deploy/alerts.yml
    dst: /usr/share/pulseboard/alerts.yml
  - src: redis.conf
    dst: /usr/share/pulseboard/redis.conf
  - src: docs/*.md
    dst: /usr/share/doc/pulseboard/
  - src: LICENSE
    dst: /usr/share/doc/pulseboard/copyright

scripts:
  postinstall: scripts/deb/postinst
  preremove: scripts/deb/prerm
  postremove: scripts/deb/postrm

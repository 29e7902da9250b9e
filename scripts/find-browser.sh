#!/bin/sh
# The page tests need Chromium: the one on PATH, else Debian's, else Playwright's own.
set -eu
for name in chromium chromium-browser google-chrome; do
  command -v "$name" > /dev/null && exit 0
done
if [ "$(id -u)" -eq 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
else
  "$1/playwright" install chromium
fi

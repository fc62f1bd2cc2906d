#!/bin/sh
# Trunk runs this after each build. `trunk serve` adds an inline script that reloads the page, so only there the content
# security policy allows inline scripts. The rest of it holds, and a site from `trunk build` is left as it is.
set -eu

page=$TRUNK_STAGING_DIR/index.html
if grep -q __TRUNK_ADDRESS__ "$page"; then
  sed "s/script-src /&'unsafe-inline' /" "$page" >"$page.new"
  mv "$page.new" "$page"
fi
